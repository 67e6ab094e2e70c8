// umwelt's own policy files go by names such as `umwelt:base`, which no file of a user's is given.

const PREFIX = 'umwelt:';

export const shippedName = (stem: string): string => PREFIX + stem;

export const isShippedName = (name: string): boolean => name.startsWith(PREFIX);
