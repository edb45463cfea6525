import { expect, test } from "vitest";
import { effectOfOperation } from "./effect";

test.each([
  ["GET /refunds listRefunds", "read"],
  ["GET /transfer/{id} getTransfer", "read"],
  ["GET /transfer/{id}", "read"],
  ["GET /orders/{id}/refund getOrderRefund", "read"],
  ["GET /sync-status getSyncStatus", "read"],
  ["GET /files/{id}/download downloadFile", "read"],
  ["GET /report", "read"],
  ["GET /revoke", "destructive"],
  ["GET /revoke/{token} getToken", "destructive"],
  ["GET /a revoke", "destructive"],
  ["GET /a auth_revoke", "destructive"],
  ["GET /a fetchAndDelete", "destructive"],
  ["GET /a sendEmail", "destructive"],
  ["GET /a transfer", "destructive"],
  ["POST /orders createOrder", "write"],
  ["POST /a createRefundPolicy", "write"],
  ["POST /refunds/search searchRefunds", "write"],
  ["POST /a refund", "destructive"],
  ["POST /a transferFunds", "destructive"],
  ["POST /a createRefundForOrder", "destructive"],
  ["POST /transfers", "destructive"],
  ["POST /orders/{id}/cancel", "destructive"],
  ["PATCH /a getThing", "destructive"],
])("%s is %s", (operation, effect) => {
  const [method, path, name] = operation.split(" ");
  expect(effectOfOperation({ method, path, name })).toBe(effect);
});
