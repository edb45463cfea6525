-- CreateTable
CREATE TABLE "source_accounts" (
    "id" TEXT NOT NULL,
    "source_id" TEXT NOT NULL,
    "user_id" TEXT,
    "sealed_grant" BYTEA,
    "generation" INTEGER NOT NULL DEFAULT 0,
    "leased_until" TIMESTAMPTZ(3),
    "connected_by" TEXT NOT NULL,
    "connected_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "source_accounts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "source_sign_ins" (
    "session_id" TEXT NOT NULL,
    "source_id" TEXT NOT NULL,
    "state_hash" TEXT NOT NULL,
    "sealed_request" BYTEA NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "source_sign_ins_pkey" PRIMARY KEY ("session_id","source_id")
);

-- CreateIndex
CREATE INDEX "source_accounts_user_id_idx" ON "source_accounts"("user_id");

-- CreateIndex
CREATE UNIQUE INDEX "source_accounts_source_id_user_id_key" ON "source_accounts"("source_id", "user_id");

-- AddForeignKey
ALTER TABLE "source_accounts" ADD CONSTRAINT "source_accounts_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "source_accounts" ADD CONSTRAINT "source_accounts_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "source_sign_ins" ADD CONSTRAINT "source_sign_ins_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "source_sign_ins" ADD CONSTRAINT "source_sign_ins_source_id_fkey" FOREIGN KEY ("source_id") REFERENCES "sources"("id") ON DELETE CASCADE ON UPDATE CASCADE;
