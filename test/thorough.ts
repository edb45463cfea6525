/** Set by `npm test -- --thorough`, for the forms of tests that take too long for every change. */
export const THOROUGH = Boolean(process.env.GATEHOUSE_THOROUGH_TESTS);
