/** Why the proxy will not, or cannot, carry a request. The client gets it as an HTTP response. */
export class Refusal extends Error {
  constructor(
    readonly status: 400 | 403 | 502,
    message: string,
  ) {
    super(message);
  }
}
