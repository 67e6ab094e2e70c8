/** Entries for `permissions`, where a denial beats any grant. */
export interface Rules {
  readonly allow: readonly string[];
  readonly deny: readonly string[];
}
