;; The scenario `exchange` of scenarios.c, with no SDK.
(module
  (import "mpi" "MPI_Init" (func $init (param i32 i32) (result i32)))
  (import "mpi" "MPI_Finalize" (func $finalize (result i32)))
  (import "mpi" "MPI_Comm_rank" (func $comm_rank (param i32 i32) (result i32)))
  (import "mpi" "MPI_Comm_size" (func $comm_size (param i32 i32) (result i32)))
  (import "mpi" "MPI_Type_create_struct" (func $create_struct (param i32 i32 i32 i32 i32) (result i32)))
  (import "mpi" "MPI_Type_commit" (func $commit (param i32) (result i32)))
  (import "mpi" "MPI_Allreduce" (func $allreduce (param i32 i32 i32 i32 i32 i32) (result i32)))
  (import "mpi" "MPI_Sendrecv"
    (func $sendrecv (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_write" (func $fd_write (param i32 i32 i32 i32) (result i32)))

  (memory (export "memory") 1)

  (global $COMM_WORLD i32 (i32.const 0x101))
  (global $INT64_T i32 (i32.const 0x258))
  (global $FLOAT i32 (i32.const 0x210))
  (global $DOUBLE i32 (i32.const 0x214))
  (global $SUM i32 (i32.const 0x21))

  ;; Addresses. `own` and `theirs` each hold an integer at 0, a real at 8, and a particle at 16,
  ;; whose kind is at 16, its mass at 24 and its charge at 32.
  (global $answer i32 (i32.const 16))
  (global $iovec i32 (i32.const 32))
  (global $letter i32 (i32.const 48))
  (global $own i32 (i32.const 256))
  (global $theirs i32 (i32.const 320))
  ;; The particle's block lengths, offsets and types: MPI_UINT8_T, MPI_DOUBLE and MPI_INT16_T.
  (data (i32.const 64) "\01\00\00\00\01\00\00\00\01\00\00\00")
  (data (i32.const 80) "\00\00\00\00\08\00\00\00\10\00\00\00")
  (data (i32.const 96) "\41\02\00\00\14\02\00\00\48\02\00\00")
  (data (i32.const 128) "received")
  (data (i32.const 144) "total")

  (global $rank (mut i32) (i32.const 0))
  (global $size (mut i32) (i32.const 0))

  (func $print (param $start i32) (param $length i32)
    (i32.store (global.get $iovec) (local.get $start))
    (i32.store offset=4 (global.get $iovec) (local.get $length))
    (drop (call $fd_write (i32.const 1) (global.get $iovec) (i32.const 1) (i32.const 40))))

  (func $print_letter (param $code i32)
    (i32.store8 (global.get $letter) (local.get $code))
    (call $print (global.get $letter) (i32.const 1)))

  ;; Prints a space and the digits.
  (func $print_number (param $number i64)
    (if (i64.ge_u (local.get $number) (i64.const 10))
      (then (call $print_number (i64.div_u (local.get $number) (i64.const 10))))
      (else (call $print_letter (i32.const 32))))
    (call $print_letter (i32.add (i32.const 48) (i32.wrap_i64 (i64.rem_u (local.get $number) (i64.const 10))))))

  (func $print_twice_their_mass
    (call $print_number (i64.trunc_f64_s (f64.mul (f64.const 2) (f64.load offset=24 (global.get $theirs))))))

  (func $shift (param $offset i32) (param $type i32) (param $distance i32)
    (drop (call $sendrecv
      (i32.add (global.get $own) (local.get $offset)) (i32.const 1) (local.get $type)
      (i32.rem_u (i32.add (global.get $rank) (local.get $distance)) (global.get $size)) (i32.const 0)
      (i32.add (global.get $theirs) (local.get $offset)) (i32.const 1) (local.get $type)
      (i32.rem_u (i32.sub (i32.add (global.get $rank) (global.get $size)) (local.get $distance)) (global.get $size))
      (i32.const 0) (global.get $COMM_WORLD) (i32.const 0))))

  (func $fill_own
    (i64.store (global.get $own)
      (i64.add (i64.shl (i64.extend_i32_u (global.get $rank)) (i64.const 40)) (i64.const 1)))
    (f32.store offset=8 (global.get $own) (f32.add (f32.convert_i32_u (global.get $rank)) (f32.const 0.25)))
    (i32.store8 offset=16 (global.get $own) (i32.add (global.get $rank) (i32.const 200)))
    (f64.store offset=24 (global.get $own) (f64.add (f64.convert_i32_u (global.get $rank)) (f64.const 0.5)))
    (i32.store16 offset=32 (global.get $own) (i32.sub (i32.const 0) (global.get $rank))))

  (func $print_theirs
    (call $print (i32.const 128) (i32.const 8))
    (call $print_number (i64.load (global.get $theirs)))
    (call $print_number (i64.trunc_f32_s (f32.mul (f32.const 4) (f32.load offset=8 (global.get $theirs)))))
    (call $print_number (i64.load8_u offset=16 (global.get $theirs)))
    (call $print_twice_their_mass)
    (call $print_number (i64.sub (i64.const 0) (i64.load16_s offset=32 (global.get $theirs))))
    (call $print_letter (i32.const 10)))

  (func (export "_start") (local $distance i32)
    (drop (call $init (i32.const 0) (i32.const 0)))
    (drop (call $comm_rank (global.get $COMM_WORLD) (global.get $answer)))
    (global.set $rank (i32.load (global.get $answer)))
    (drop (call $comm_size (global.get $COMM_WORLD) (global.get $answer)))
    (global.set $size (i32.load (global.get $answer)))
    (drop (call $create_struct (i32.const 3) (i32.const 64) (i32.const 80) (i32.const 96) (global.get $answer)))
    (drop (call $commit (global.get $answer)))
    (call $fill_own)

    (loop $next
      (local.set $distance (i32.add (local.get $distance) (i32.const 1)))
      (if (i32.lt_u (local.get $distance) (global.get $size))
        (then
          (call $shift (i32.const 0) (global.get $INT64_T) (local.get $distance))
          (call $shift (i32.const 8) (global.get $FLOAT) (local.get $distance))
          (call $shift (i32.const 16) (i32.load (global.get $answer)) (local.get $distance))
          (call $print_theirs)
          (br $next))))

    (drop (call $allreduce (i32.add (global.get $own) (i32.const 24)) (i32.add (global.get $theirs) (i32.const 24))
                           (i32.const 1) (global.get $DOUBLE) (global.get $SUM) (global.get $COMM_WORLD)))
    (call $print (i32.const 144) (i32.const 5))
    (call $print_twice_their_mass)
    (call $print_letter (i32.const 10))
    (drop (call $finalize))))
