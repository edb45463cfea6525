import { at, listAt, textAt } from "../tree";

/** The actions of ALTER TABLE whose `name` is a constraint's, a trigger's or the like, and not a column's. */
const NOT_ON_COLUMN = /Constraint|Trig|Rule|ClusterOn|TableSpace|AccessMethod/;

/** The columns that a statement assigns, alters or indexes. The tree has them as plain names, not as references. */
export function columnsTargetedBy(type: string, body: unknown): string[] {
  switch (type) {
    case "UpdateStmt":
      return assignedBy(body);
    case "InsertStmt":
      return [
        ...namesIn(at(body, "cols"), "ResTarget"),
        ...namesIn(at(body, "onConflictClause", "infer", "indexElems"), "IndexElem"),
        ...assignedBy(at(body, "onConflictClause")),
      ];
    case "MergeStmt":
      return listAt(body, "mergeWhenClauses").flatMap((clause) => assignedBy(at(clause, "MergeWhenClause")));
    case "AlterTableStmt":
      return namesIn(listAt(body, "cmds").filter(isOnColumn), "AlterTableCmd");
    case "RenameStmt":
      return at(body, "renameType") === "OBJECT_COLUMN"
        ? [textAt(body, "subname"), textAt(body, "newname")]
        : [];
    case "IndexStmt":
      return namesIn([...listAt(body, "indexParams"), ...listAt(body, "indexIncludingParams")], "IndexElem");
    default:
      return [];
  }
}

const namesIn = (list: unknown, type: string) =>
  listAt(list)
    .map((item) => textAt(item, type, "name"))
    .filter(Boolean);

const assignedBy = (clause: unknown) => namesIn(at(clause, "targetList"), "ResTarget");

const isOnColumn = (command: unknown) => !NOT_ON_COLUMN.test(textAt(command, "AlterTableCmd", "subtype"));
