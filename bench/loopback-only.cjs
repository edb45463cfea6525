// Preloaded into a peer that has no option for its host, and would otherwise listen on every interface.
const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function (port, ...rest) {
  const onListening = rest.filter((argument) => typeof argument === "function");
  return listen.call(this, port, "127.0.0.1", ...onListening);
};
