// JavaScript Promise Integration, which TypeScript's own declarations lack.
declare namespace WebAssembly {
  /** As an import, it suspends the caller until the promise settles. */
  const Suspending: new <Parameters extends unknown[]>(
    call: (...values: Parameters) => Promise<unknown>,
  ) => ImportValue;

  function promising(exported: unknown): (...values: number[]) => Promise<number | undefined>;
}
