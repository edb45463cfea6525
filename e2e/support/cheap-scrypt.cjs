// Preloaded into the servers of console tests, where each person would cost half a second of hashing.
// A password that was set under it is accepted only under it.
const crypto = require("node:crypto");
const { syncBuiltinESMExports } = require("node:module");

const { scrypt } = crypto;
Object.assign(crypto, {
  scrypt: (password, salt, length, cost, done) => scrypt(password, salt, length, { ...cost, N: 16 }, done),
});
syncBuiltinESMExports();
