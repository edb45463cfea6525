-- CreateTable
CREATE TABLE "exported_chains" (
    "chain" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,

    CONSTRAINT "exported_chains_pkey" PRIMARY KEY ("chain")
);
