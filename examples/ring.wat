;; Passes a token around a ring of ranks, each of which adds one.
;; A guest needs no SDK: it imports MPI's functions by their C names.
(module
  (import "mpi" "MPI_Init" (func $init (param i32 i32) (result i32)))
  (import "mpi" "MPI_Finalize" (func $finalize (result i32)))
  (import "mpi" "MPI_Comm_rank" (func $comm_rank (param i32 i32) (result i32)))
  (import "mpi" "MPI_Comm_size" (func $comm_size (param i32 i32) (result i32)))
  (import "mpi" "MPI_Send" (func $send (param i32 i32 i32 i32 i32 i32) (result i32)))
  (import "mpi" "MPI_Recv" (func $recv (param i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))

  (memory (export "memory") 1)

  ;; Handles of the standard ABI.
  (global $COMM_WORLD i32 (i32.const 0x101))
  (global $INT i32 (i32.const 0x209))

  ;; Addresses.
  (global $rank i32 (i32.const 16))
  (global $size i32 (i32.const 20))
  (global $token i32 (i32.const 24))
  (global $iovec i32 (i32.const 32))
  (global $digit i32 (i32.const 48))
  (data (i32.const 64) "the token passed ")
  (data (i32.const 96) " ranks\n")

  (func $print (param $start i32) (param $length i32)
    (i32.store (global.get $iovec) (local.get $start))
    (i32.store offset=4 (global.get $iovec) (local.get $length))
    (drop (call $fd_write (i32.const 1) (global.get $iovec) (i32.const 1) (i32.const 40))))

  (func $print_number (param $number i32)
    (if (i32.ge_u (local.get $number) (i32.const 10))
      (then (call $print_number (i32.div_u (local.get $number) (i32.const 10)))))
    (i32.store8 (global.get $digit) (i32.add (i32.const 48) (i32.rem_u (local.get $number) (i32.const 10))))
    (call $print (global.get $digit) (i32.const 1)))

  (func $receive_from (param $source i32)
    (drop (call $recv (global.get $token) (i32.const 1) (global.get $INT)
                      (local.get $source) (i32.const 0) (global.get $COMM_WORLD) (i32.const 0))))

  (func (export "_start") (local $me i32) (local $ranks i32)
    (drop (call $init (i32.const 0) (i32.const 0)))
    (drop (call $comm_rank (global.get $COMM_WORLD) (global.get $rank)))
    (drop (call $comm_size (global.get $COMM_WORLD) (global.get $size)))
    (local.set $me (i32.load (global.get $rank)))
    (local.set $ranks (i32.load (global.get $size)))

    (if (local.get $me)
      (then (call $receive_from (i32.sub (local.get $me) (i32.const 1)))))
    (i32.store (global.get $token) (i32.add (i32.load (global.get $token)) (i32.const 1)))
    (drop (call $send (global.get $token) (i32.const 1) (global.get $INT)
                      (i32.rem_u (i32.add (local.get $me) (i32.const 1)) (local.get $ranks))
                      (i32.const 0) (global.get $COMM_WORLD)))

    (if (i32.eqz (local.get $me))
      (then
        (call $receive_from (i32.sub (local.get $ranks) (i32.const 1)))
        (call $print (i32.const 64) (i32.const 17))
        (call $print_number (i32.load (global.get $token)))
        (call $print (i32.const 96) (i32.const 7))))
    (drop (call $finalize))))
