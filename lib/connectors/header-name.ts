/** In a file of its own, so that browser code can import it. */
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
