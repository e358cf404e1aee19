// The lessons in order. Each has a text, lessons/ID.html, and a program, ../examples/ID.c.

export interface CatalogEntry {
  id: string;
  title: string;
  ranks: number;
  args: string[];
  /** Whether the lesson opens with the checker on. */
  checks: boolean;
}

export const catalog: CatalogEntry[] = [
  { id: "hello", title: "Hello, ranks", ranks: 4, args: [], checks: false },
  { id: "ping-pong", title: "Ping-pong", ranks: 2, args: ["8"], checks: false },
  { id: "ring", title: "A ring", ranks: 6, args: [], checks: false },
  { id: "deadlock", title: "Deadlock", ranks: 4, args: [], checks: true },
  { id: "eager-rendezvous", title: "Eager and rendezvous", ranks: 2, args: [], checks: false },
  { id: "wildcards", title: "Wildcards and order", ranks: 4, args: [], checks: false },
  { id: "halo", title: "Nonblocking halo exchange", ranks: 4, args: [], checks: false },
  { id: "cancel", title: "Cancelling", ranks: 3, args: ["30"], checks: false },
  { id: "persistent", title: "Persistent requests", ranks: 4, args: [], checks: false },
  { id: "broadcast-reduce", title: "Broadcast and reduce", ranks: 8, args: [], checks: false },
  { id: "communicators", title: "Communicators", ranks: 8, args: [], checks: false },
  { id: "scaling", title: "Scaling", ranks: 8, args: ["200000"], checks: false },
];
