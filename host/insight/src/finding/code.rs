//! The kinds of finding. Their names are stable, and `docs/findings.md` has a section for each.

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

macro_rules! codes {
    ($($variant:ident $name:literal $explanation:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($variant),+
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }

            pub fn explanation(self) -> &'static str {
                match self {
                    $(Self::$variant => $explanation),+
                }
            }
        }
    };
}

codes! {
    Deadlock "deadlock"
    "Each rank waits for something that only another waiting rank could do. Look for a receive whose \
    send is missing or comes later, and for a source, tag or communicator that differs between the two."

    Buffering "buffering"
    "MPI_Send may wait until its message is received, and a collective until all ranks have entered it. \
    This program finishes only when they do not, so it can hang on more data or another MPI. Reorder the \
    calls, or use MPI_Sendrecv or nonblocking calls."

    Race "race"
    "The program works under one order of events and fails under another, and MPI allows both. \
    MPI_ANY_SOURCE takes whichever message comes first. Name the source, or keep the messages apart with tags."

    TypeMismatch "type-mismatch"
    "MPI does not convert values: the receiver must name the same basic types, in the same order, as the sender."

    Truncation "truncation"
    "The count of a receive is the room in its buffer, and must be at least what was sent. MPI_Probe \
    and MPI_Get_count tell how long a message is."

    CollectiveMismatch "collective-mismatch"
    "Every rank of a communicator must call the same collectives in the same order, with the same root \
    and operation, and each must expect exactly as much data as it is sent."

    SendBufferChanged "send-buffer-changed"
    "A nonblocking call may read its buffer at any time until it is complete. Wait for it before changing \
    or freeing the buffer, or use a second buffer."

    ReceiveBufferUsed "receive-buffer-used"
    "A nonblocking call may fill its buffer at any time until it is complete. Wait for it before reading \
    or writing the buffer."

    BufferOverlap "buffer-overlap"
    "Memory that one operation may write cannot be used by another until the first is complete. Give each \
    its own buffer, or wait in between. MPI_IN_PLACE and MPI_Sendrecv_replace use one buffer both ways."

    ReadySend "ready-send"
    "A ready send promises that its receive is already posted, and nothing here makes sure of that. Use \
    MPI_Send, or have the receiver say when it is ready."

    InvalidCall "invalid-call"
    "MPI refused the call, and the error handler ends the job. The message names the argument and its value."

    OutsideInit "outside-init"
    "Each rank must call MPI_Init before other MPI calls, and MPI_Finalize after the last of them and before it ends."

    NullPointer "null-pointer"
    "Address 0 is ordinary memory in WebAssembly, so the program went on. On other systems it would crash. \
    Look for a pointer that was never set, or was set only on some ranks."

    UnfinishedRequest "unfinished-request"
    "Every nonblocking call must be completed by a wait or a successful test before MPI_Finalize. Until \
    then its data may not have moved."

    UnreceivedMessage "unreceived-message"
    "Every message must be received before MPI_Finalize. This send returned only because the message was buffered."

    Leak "leak"
    "The object is never freed. That is harmless once, but a program that makes such objects in a loop runs out of them."

    Epoch "epoch"
    "One-sided calls belong inside an epoch: between two fences, a lock and its unlock, or a start and its \
    complete. An epoch must be closed before the next is opened, or the window is freed."

    WindowConflict "window-conflict"
    "One-sided calls in one epoch happen in no particular order. If two accesses reach the same bytes and one \
    writes, the result is undefined. Put a fence or a flush between them, lock exclusively, or use MPI_Accumulate for both."
}

impl Code {
    pub fn severity(self) -> Severity {
        if self == Self::Leak { Severity::Warning } else { Severity::Error }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
