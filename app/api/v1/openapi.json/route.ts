import { getOpenApiDocument } from "@/lib/api/openapi";
import { toRoute } from "@/lib/http/route";

export const GET = toRoute(getOpenApiDocument);
