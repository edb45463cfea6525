import { ahead, anyOf, isAt } from "../patterns";

/** What the images of common servers come with, or what their manuals set. */
const STOCK_PASSWORD = new RegExp(
  `^${anyOf("postgres postgresql mysql mariadb mongo mongodb redis rabbitmq minio minioadmin neo4j elastic root admin guest test dev")}$`,
);
/** This machine, or a service of a compose file under its usual name. */
const AT_LOCAL_HOST = ahead(
  String.raw`@${anyOf(
    String.raw`localhost 127(?:\.\d{1,3}){3} 0\.0\.0\.0 \[::1\] host\.docker\.internal
    db database postgres postgresql mysql mariadb mongo mongodb redis cache rabbitmq minio neo4j elasticsearch`,
  )}(?![\w@-]|\.\w)`,
  "i",
);
/** The variables from which those images take their first password. */
const IMAGE_VARIABLE = new RegExp(
  `^-?${anyOf("POSTGRES(?:QL)? MYSQL MARIADB MONGO_INITDB REDIS RABBITMQ_DEFAULT MINIO ELASTIC")}(?:_ROOT)?_PASS(?:WORD)?$`,
);

/** `end` is where the password ends in its URL. */
export function isStockInLocalUrl(password: string, text: string, end: number): boolean {
  return STOCK_PASSWORD.test(password) && isAt(AT_LOCAL_HOST, text, end);
}

export function isStockForImage(variable: string, password: string): boolean {
  return STOCK_PASSWORD.test(password) && IMAGE_VARIABLE.test(variable);
}
