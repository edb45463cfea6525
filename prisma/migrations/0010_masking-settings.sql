-- CreateTable
CREATE TABLE "masking_settings" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "version" INTEGER NOT NULL,
    "sealed_settings" BYTEA NOT NULL,
    "managed" BOOLEAN NOT NULL,

    CONSTRAINT "masking_settings_pkey" PRIMARY KEY ("id")
);

ALTER TABLE "masking_settings" ADD CONSTRAINT "masking_settings_single_row" CHECK ("id" = 1);
