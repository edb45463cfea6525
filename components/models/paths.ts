export const providerPath = (id: string) => `/models/providers/${id}`;
export const contractPath = (id: string) => `/models/contracts/${id}`;
