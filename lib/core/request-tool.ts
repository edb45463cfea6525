/** The gate's own tool, with which an agent asks for one that it lacks. */
export const REQUEST_TOOL = "gatehouse__request_tool";
