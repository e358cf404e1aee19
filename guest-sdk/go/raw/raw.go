// Code generated from wasmpi's ABI table. DO NOT EDIT.

// Package raw is the MPI 5.0 standard ABI under its C names.
//
// The caller must keep a buffer reachable for as long as MPI uses it.
package raw

import (
	"structs"
	"unsafe"
)

type MPI_Status struct {
	_            structs.HostLayout
	MPI_SOURCE   int32
	MPI_TAG      int32
	MPI_ERROR    int32
	MPI_internal [5]int32
}

type MPI_Comm int32
type MPI_Datatype int32
type MPI_Errhandler int32
type MPI_File int32
type MPI_Group int32
type MPI_Info int32
type MPI_Message int32
type MPI_Op int32
type MPI_Request int32
type MPI_Session int32
type MPI_T_cb_safety int32
type MPI_T_cvar_handle int32
type MPI_T_enum int32
type MPI_T_event_instance int32
type MPI_T_event_registration int32
type MPI_T_pvar_handle int32
type MPI_T_pvar_session int32
type MPI_T_source_order int32
type MPI_Win int32

const MPI_VERSION = 5
const MPI_SUBVERSION = 0
const MPI_ABI_VERSION = 1
const MPI_ABI_SUBVERSION = 0
const MPI_F_STATUS_SIZE = 8
const MPI_F_SOURCE = 0
const MPI_F_TAG = 1
const MPI_F_ERROR = 2
const MPI_T_ERR_CANNOT_INIT = 1001
const MPI_T_ERR_NOT_ACCESSIBLE = 1002
const MPI_T_ERR_NOT_INITIALIZED = 1003
const MPI_T_ERR_NOT_SUPPORTED = 1004
const MPI_T_ERR_MEMORY = 1005
const MPI_T_ERR_INVALID = 1006
const MPI_T_ERR_INVALID_INDEX = 1007
const MPI_T_ERR_INVALID_ITEM = 1008
const MPI_T_ERR_INVALID_SESSION = 1009
const MPI_T_ERR_INVALID_HANDLE = 1010
const MPI_T_ERR_INVALID_NAME = 1011
const MPI_T_ERR_OUT_OF_HANDLES = 1012
const MPI_T_ERR_OUT_OF_SESSIONS = 1013
const MPI_T_ERR_CVAR_SET_NOT_NOW = 1014
const MPI_T_ERR_CVAR_SET_NEVER = 1015
const MPI_T_ERR_PVAR_NO_WRITE = 1016
const MPI_T_ERR_PVAR_NO_STARTSTOP = 1017
const MPI_T_ERR_PVAR_NO_ATOMIC = 1018
const MPI_MAX_DATAREP_STRING = 128
const MPI_MAX_ERROR_STRING = 512
const MPI_MAX_INFO_KEY = 256
const MPI_MAX_INFO_VAL = 1024
const MPI_MAX_LIBRARY_VERSION_STRING = 8192
const MPI_MAX_OBJECT_NAME = 128
const MPI_MAX_PORT_NAME = 1024
const MPI_MAX_PROCESSOR_NAME = 256
const MPI_MAX_STRINGTAG_LEN = 1024
const MPI_MAX_PSET_NAME_LEN = 1024
const MPI_BSEND_OVERHEAD = 512
const MPI_MODE_APPEND = 1
const MPI_MODE_CREATE = 2
const MPI_MODE_DELETE_ON_CLOSE = 4
const MPI_MODE_EXCL = 8
const MPI_MODE_RDONLY = 16
const MPI_MODE_RDWR = 32
const MPI_MODE_SEQUENTIAL = 64
const MPI_MODE_UNIQUE_OPEN = 128
const MPI_MODE_WRONLY = 256
const MPI_MODE_NOCHECK = 1024
const MPI_MODE_NOPRECEDE = 2048
const MPI_MODE_NOPUT = 4096
const MPI_MODE_NOSTORE = 8192
const MPI_MODE_NOSUCCEED = 16384
const MPI_ANY_SOURCE = -1
const MPI_ANY_TAG = -2
const MPI_PROC_NULL = -3
const MPI_ROOT = -4
const MPI_UNDEFINED = -32766
const MPI_THREAD_SINGLE = 0
const MPI_THREAD_FUNNELED = 1024
const MPI_THREAD_SERIALIZED = 2048
const MPI_THREAD_MULTIPLE = 4096
const MPI_ORDER_C = 12
const MPI_ORDER_FORTRAN = 15
const MPI_DISTRIBUTE_NONE = 16
const MPI_DISTRIBUTE_BLOCK = 17
const MPI_DISTRIBUTE_CYCLIC = 18
const MPI_DISTRIBUTE_DFLT_DARG = 19
const MPI_COMBINER_NAMED = 101
const MPI_COMBINER_DUP = 102
const MPI_COMBINER_CONTIGUOUS = 103
const MPI_COMBINER_VECTOR = 104
const MPI_COMBINER_HVECTOR = 105
const MPI_COMBINER_INDEXED = 106
const MPI_COMBINER_HINDEXED = 107
const MPI_COMBINER_INDEXED_BLOCK = 108
const MPI_COMBINER_HINDEXED_BLOCK = 109
const MPI_COMBINER_STRUCT = 110
const MPI_COMBINER_SUBARRAY = 111
const MPI_COMBINER_DARRAY = 112
const MPI_COMBINER_F90_REAL = 113
const MPI_COMBINER_F90_COMPLEX = 114
const MPI_COMBINER_F90_INTEGER = 115
const MPI_COMBINER_RESIZED = 116
const MPI_COMBINER_VALUE_INDEX = 117
const MPI_TYPECLASS_INTEGER = 192
const MPI_TYPECLASS_REAL = 193
const MPI_TYPECLASS_COMPLEX = 194
const MPI_IDENT = 201
const MPI_CONGRUENT = 202
const MPI_SIMILAR = 203
const MPI_UNEQUAL = 204
const MPI_CART = 211
const MPI_GRAPH = 212
const MPI_DIST_GRAPH = 213
const MPI_COMM_TYPE_SHARED = 221
const MPI_COMM_TYPE_HW_UNGUIDED = 222
const MPI_COMM_TYPE_HW_GUIDED = 223
const MPI_COMM_TYPE_RESOURCE_GUIDED = 224
const MPI_LOCK_EXCLUSIVE = 301
const MPI_LOCK_SHARED = 302
const MPI_WIN_FLAVOR_CREATE = 311
const MPI_WIN_FLAVOR_ALLOCATE = 312
const MPI_WIN_FLAVOR_DYNAMIC = 313
const MPI_WIN_FLAVOR_SHARED = 314
const MPI_WIN_UNIFIED = 321
const MPI_WIN_SEPARATE = 322
const MPI_SEEK_CUR = 401
const MPI_SEEK_END = 402
const MPI_SEEK_SET = 403
const MPI_KEYVAL_INVALID = 0
const MPI_TAG_UB = 501
const MPI_IO = 502
const MPI_HOST = 503
const MPI_WTIME_IS_GLOBAL = 504
const MPI_APPNUM = 505
const MPI_LASTUSEDCODE = 506
const MPI_UNIVERSE_SIZE = 507
const MPI_WIN_BASE = 601
const MPI_WIN_DISP_UNIT = 602
const MPI_WIN_SIZE = 603
const MPI_WIN_CREATE_FLAVOR = 604
const MPI_WIN_MODEL = 605
const MPI_T_VERBOSITY_USER_BASIC = 9
const MPI_T_VERBOSITY_USER_DETAIL = 10
const MPI_T_VERBOSITY_USER_ALL = 12
const MPI_T_VERBOSITY_TUNER_BASIC = 17
const MPI_T_VERBOSITY_TUNER_DETAIL = 18
const MPI_T_VERBOSITY_TUNER_ALL = 20
const MPI_T_VERBOSITY_MPIDEV_BASIC = 33
const MPI_T_VERBOSITY_MPIDEV_DETAIL = 34
const MPI_T_VERBOSITY_MPIDEV_ALL = 36
const MPI_T_BIND_NO_OBJECT = 1
const MPI_T_BIND_MPI_COMM = 2
const MPI_T_BIND_MPI_DATATYPE = 3
const MPI_T_BIND_MPI_ERRHANDLER = 4
const MPI_T_BIND_MPI_FILE = 5
const MPI_T_BIND_MPI_GROUP = 6
const MPI_T_BIND_MPI_OP = 7
const MPI_T_BIND_MPI_REQUEST = 8
const MPI_T_BIND_MPI_WIN = 9
const MPI_T_BIND_MPI_MESSAGE = 10
const MPI_T_BIND_MPI_INFO = 11
const MPI_T_BIND_MPI_SESSION = 12
const MPI_T_SCOPE_CONSTANT = 1
const MPI_T_SCOPE_READONLY = 2
const MPI_T_SCOPE_LOCAL = 3
const MPI_T_SCOPE_GROUP = 4
const MPI_T_SCOPE_GROUP_EQ = 5
const MPI_T_SCOPE_ALL = 6
const MPI_T_SCOPE_ALL_EQ = 7
const MPI_T_PVAR_CLASS_STATE = 1
const MPI_T_PVAR_CLASS_LEVEL = 2
const MPI_T_PVAR_CLASS_SIZE = 3
const MPI_T_PVAR_CLASS_PERCENTAGE = 4
const MPI_T_PVAR_CLASS_HIGHWATERMARK = 5
const MPI_T_PVAR_CLASS_LOWWATERMARK = 6
const MPI_T_PVAR_CLASS_COUNTER = 7
const MPI_T_PVAR_CLASS_AGGREGATE = 8
const MPI_T_PVAR_CLASS_TIMER = 9
const MPI_T_PVAR_CLASS_GENERIC = 10
const MPI_OP_NULL MPI_Op = 32
const MPI_SUM MPI_Op = 33
const MPI_MIN MPI_Op = 34
const MPI_MAX MPI_Op = 35
const MPI_PROD MPI_Op = 36
const MPI_BAND MPI_Op = 40
const MPI_BOR MPI_Op = 41
const MPI_BXOR MPI_Op = 42
const MPI_LAND MPI_Op = 48
const MPI_LOR MPI_Op = 49
const MPI_LXOR MPI_Op = 50
const MPI_MINLOC MPI_Op = 56
const MPI_MAXLOC MPI_Op = 57
const MPI_REPLACE MPI_Op = 60
const MPI_NO_OP MPI_Op = 61
const MPI_COMM_NULL MPI_Comm = 256
const MPI_COMM_WORLD MPI_Comm = 257
const MPI_COMM_SELF MPI_Comm = 258
const MPI_GROUP_NULL MPI_Group = 264
const MPI_GROUP_EMPTY MPI_Group = 265
const MPI_WIN_NULL MPI_Win = 272
const MPI_FILE_NULL MPI_File = 280
const MPI_SESSION_NULL MPI_Session = 288
const MPI_MESSAGE_NULL MPI_Message = 296
const MPI_MESSAGE_NO_PROC MPI_Message = 297
const MPI_INFO_NULL MPI_Info = 304
const MPI_INFO_ENV MPI_Info = 305
const MPI_ERRHANDLER_NULL MPI_Errhandler = 320
const MPI_ERRORS_ARE_FATAL MPI_Errhandler = 321
const MPI_ERRORS_ABORT MPI_Errhandler = 322
const MPI_ERRORS_RETURN MPI_Errhandler = 323
const MPI_REQUEST_NULL MPI_Request = 384
const MPI_DATATYPE_NULL MPI_Datatype = 512
const MPI_AINT MPI_Datatype = 513
const MPI_COUNT MPI_Datatype = 514
const MPI_OFFSET MPI_Datatype = 515
const MPI_PACKED MPI_Datatype = 519
const MPI_SHORT MPI_Datatype = 520
const MPI_INT MPI_Datatype = 521
const MPI_LONG MPI_Datatype = 522
const MPI_LONG_LONG_INT MPI_Datatype = 523
const MPI_LONG_LONG MPI_Datatype = 523
const MPI_UNSIGNED_SHORT MPI_Datatype = 524
const MPI_UNSIGNED MPI_Datatype = 525
const MPI_UNSIGNED_LONG MPI_Datatype = 526
const MPI_UNSIGNED_LONG_LONG MPI_Datatype = 527
const MPI_FLOAT MPI_Datatype = 528
const MPI_C_COMPLEX MPI_Datatype = 530
const MPI_C_FLOAT_COMPLEX MPI_Datatype = 530
const MPI_CXX_FLOAT_COMPLEX MPI_Datatype = 531
const MPI_DOUBLE MPI_Datatype = 532
const MPI_C_DOUBLE_COMPLEX MPI_Datatype = 534
const MPI_CXX_DOUBLE_COMPLEX MPI_Datatype = 535
const MPI_LOGICAL MPI_Datatype = 536
const MPI_INTEGER MPI_Datatype = 537
const MPI_REAL MPI_Datatype = 538
const MPI_COMPLEX MPI_Datatype = 539
const MPI_DOUBLE_PRECISION MPI_Datatype = 540
const MPI_DOUBLE_COMPLEX MPI_Datatype = 541
const MPI_CHARACTER MPI_Datatype = 542
const MPI_LONG_DOUBLE MPI_Datatype = 544
const MPI_C_LONG_DOUBLE_COMPLEX MPI_Datatype = 548
const MPI_CXX_LONG_DOUBLE_COMPLEX MPI_Datatype = 549
const MPI_FLOAT_INT MPI_Datatype = 552
const MPI_DOUBLE_INT MPI_Datatype = 553
const MPI_LONG_INT MPI_Datatype = 554
const MPI_2INT MPI_Datatype = 555
const MPI_SHORT_INT MPI_Datatype = 556
const MPI_LONG_DOUBLE_INT MPI_Datatype = 557
const MPI_2REAL MPI_Datatype = 560
const MPI_2DOUBLE_PRECISION MPI_Datatype = 561
const MPI_2INTEGER MPI_Datatype = 562
const MPI_C_BOOL MPI_Datatype = 568
const MPI_CXX_BOOL MPI_Datatype = 569
const MPI_WCHAR MPI_Datatype = 572
const MPI_INT8_T MPI_Datatype = 576
const MPI_UINT8_T MPI_Datatype = 577
const MPI_CHAR MPI_Datatype = 579
const MPI_SIGNED_CHAR MPI_Datatype = 580
const MPI_UNSIGNED_CHAR MPI_Datatype = 581
const MPI_BYTE MPI_Datatype = 583
const MPI_INT16_T MPI_Datatype = 584
const MPI_UINT16_T MPI_Datatype = 585
const MPI_INT32_T MPI_Datatype = 592
const MPI_UINT32_T MPI_Datatype = 593
const MPI_INT64_T MPI_Datatype = 600
const MPI_UINT64_T MPI_Datatype = 601
const MPI_LOGICAL1 MPI_Datatype = 704
const MPI_INTEGER1 MPI_Datatype = 705
const MPI_LOGICAL2 MPI_Datatype = 712
const MPI_INTEGER2 MPI_Datatype = 713
const MPI_REAL2 MPI_Datatype = 714
const MPI_LOGICAL4 MPI_Datatype = 720
const MPI_INTEGER4 MPI_Datatype = 721
const MPI_REAL4 MPI_Datatype = 722
const MPI_COMPLEX4 MPI_Datatype = 723
const MPI_LOGICAL8 MPI_Datatype = 728
const MPI_INTEGER8 MPI_Datatype = 729
const MPI_REAL8 MPI_Datatype = 730
const MPI_COMPLEX8 MPI_Datatype = 731
const MPI_LOGICAL16 MPI_Datatype = 736
const MPI_INTEGER16 MPI_Datatype = 737
const MPI_REAL16 MPI_Datatype = 738
const MPI_COMPLEX16 MPI_Datatype = 739
const MPI_COMPLEX32 MPI_Datatype = 747
const MPI_SUCCESS = 0
const MPI_ERR_BUFFER = 1
const MPI_ERR_COUNT = 2
const MPI_ERR_TYPE = 3
const MPI_ERR_TAG = 4
const MPI_ERR_COMM = 5
const MPI_ERR_RANK = 6
const MPI_ERR_REQUEST = 7
const MPI_ERR_ROOT = 8
const MPI_ERR_GROUP = 9
const MPI_ERR_OP = 10
const MPI_ERR_TOPOLOGY = 11
const MPI_ERR_DIMS = 12
const MPI_ERR_ARG = 13
const MPI_ERR_UNKNOWN = 14
const MPI_ERR_TRUNCATE = 15
const MPI_ERR_OTHER = 16
const MPI_ERR_INTERN = 17
const MPI_ERR_PENDING = 18
const MPI_ERR_IN_STATUS = 19
const MPI_ERR_ACCESS = 20
const MPI_ERR_AMODE = 21
const MPI_ERR_ASSERT = 22
const MPI_ERR_BAD_FILE = 23
const MPI_ERR_BASE = 24
const MPI_ERR_CONVERSION = 25
const MPI_ERR_DISP = 26
const MPI_ERR_DUP_DATAREP = 27
const MPI_ERR_FILE_EXISTS = 28
const MPI_ERR_FILE_IN_USE = 29
const MPI_ERR_FILE = 30
const MPI_ERR_INFO_KEY = 31
const MPI_ERR_INFO_NOKEY = 32
const MPI_ERR_INFO_VALUE = 33
const MPI_ERR_INFO = 34
const MPI_ERR_IO = 35
const MPI_ERR_KEYVAL = 36
const MPI_ERR_LOCKTYPE = 37
const MPI_ERR_NAME = 38
const MPI_ERR_NO_MEM = 39
const MPI_ERR_NOT_SAME = 40
const MPI_ERR_NO_SPACE = 41
const MPI_ERR_NO_SUCH_FILE = 42
const MPI_ERR_PORT = 43
const MPI_ERR_QUOTA = 44
const MPI_ERR_READ_ONLY = 45
const MPI_ERR_RMA_ATTACH = 46
const MPI_ERR_RMA_CONFLICT = 47
const MPI_ERR_RMA_RANGE = 48
const MPI_ERR_RMA_SHARED = 49
const MPI_ERR_RMA_SYNC = 50
const MPI_ERR_SERVICE = 51
const MPI_ERR_SIZE = 52
const MPI_ERR_SPAWN = 53
const MPI_ERR_UNSUPPORTED_DATAREP = 54
const MPI_ERR_UNSUPPORTED_OPERATION = 55
const MPI_ERR_WIN = 56
const MPI_ERR_RMA_FLAVOR = 57
const MPI_ERR_PROC_ABORTED = 58
const MPI_ERR_VALUE_TOO_LARGE = 59
const MPI_ERR_SESSION = 60
const MPI_ERR_ERRHANDLER = 61
const MPI_ERR_ABI = 62
const MPI_ERR_LASTCODE = 16383
const MPI_BOTTOM uintptr = 0
const MPI_IN_PLACE uintptr = 1
const MPI_BUFFER_AUTOMATIC uintptr = 2
const MPI_ARGV_NULL uintptr = 0
const MPI_ARGVS_NULL uintptr = 0
const MPI_ERRCODES_IGNORE uintptr = 0
const MPI_UNWEIGHTED uintptr = 10
const MPI_WEIGHTS_EMPTY uintptr = 11
const MPI_STATUS_IGNORE uintptr = 0
const MPI_STATUSES_IGNORE uintptr = 0
const MPI_DISPLACEMENT_CURRENT = -1
const MPI_NULL_COPY_FN = 0
const MPI_DUP_FN = 1
const MPI_NULL_DELETE_FN = 0
const MPI_COMM_NULL_COPY_FN = 0
const MPI_COMM_DUP_FN = 1
const MPI_COMM_NULL_DELETE_FN = 0
const MPI_TYPE_NULL_COPY_FN = 0
const MPI_TYPE_DUP_FN = 1
const MPI_TYPE_NULL_DELETE_FN = 0
const MPI_WIN_NULL_COPY_FN = 0
const MPI_WIN_DUP_FN = 1
const MPI_WIN_NULL_DELETE_FN = 0
const MPI_CONVERSION_FN_NULL = 0
const MPI_CONVERSION_FN_NULL_C = 0
const MPI_T_ENUM_NULL MPI_T_enum = 0
const MPI_T_CVAR_HANDLE_NULL MPI_T_cvar_handle = 0
const MPI_T_PVAR_SESSION_NULL MPI_T_pvar_session = 0
const MPI_T_PVAR_HANDLE_NULL MPI_T_pvar_handle = 0
const MPI_T_PVAR_ALL_HANDLES MPI_T_pvar_handle = 1
const MPI_T_CB_REQUIRE_NONE MPI_T_cb_safety = 0
const MPI_T_CB_REQUIRE_MPI_RESTRICTED MPI_T_cb_safety = 3
const MPI_T_CB_REQUIRE_THREAD_SAFE MPI_T_cb_safety = 15
const MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE MPI_T_cb_safety = 63
const MPI_T_SOURCE_ORDERED MPI_T_source_order = 1
const MPI_T_SOURCE_UNORDERED MPI_T_source_order = 2

//go:wasmimport mpi MPI_Abi_get_fortran_booleans
func MPI_Abi_get_fortran_booleans(logical_size int32, logical_true unsafe.Pointer, logical_false unsafe.Pointer, is_set *int32) int32

//go:wasmimport mpi MPI_Abi_get_fortran_info
//go:noescape
func MPI_Abi_get_fortran_info(info *MPI_Info) int32

//go:wasmimport mpi MPI_Abi_get_info
//go:noescape
func MPI_Abi_get_info(info *MPI_Info) int32

//go:wasmimport mpi MPI_Abi_get_version
//go:noescape
func MPI_Abi_get_version(abi_major *int32, abi_minor *int32) int32

//go:wasmimport mpi MPI_Abi_set_fortran_booleans
func MPI_Abi_set_fortran_booleans(logical_size int32, logical_true unsafe.Pointer, logical_false unsafe.Pointer) int32

//go:wasmimport mpi MPI_Abi_set_fortran_info
//go:noescape
func MPI_Abi_set_fortran_info(info MPI_Info) int32

//go:wasmimport mpi MPI_Abort
//go:noescape
func MPI_Abort(comm MPI_Comm, errorcode int32) int32

//go:wasmimport mpi MPI_Accumulate
func MPI_Accumulate(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win) int32

//go:wasmimport mpi MPI_Accumulate_c
func MPI_Accumulate_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win) int32

//go:wasmimport mpi MPI_Add_error_class
//go:noescape
func MPI_Add_error_class(errorclass *int32) int32

//go:wasmimport mpi MPI_Add_error_code
//go:noescape
func MPI_Add_error_code(errorclass int32, errorcode *int32) int32

//go:wasmimport mpi MPI_Add_error_string
//go:noescape
func MPI_Add_error_string(errorcode int32, string_ *byte) int32

//go:wasmimport mpi MPI_Aint_add
//go:noescape
func MPI_Aint_add(base int32, disp int32) int32

//go:wasmimport mpi MPI_Aint_diff
//go:noescape
func MPI_Aint_diff(addr1 int32, addr2 int32) int32

//go:wasmimport mpi MPI_Allgather
//go:noescape
func MPI_Allgather(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Allgather_c
//go:noescape
func MPI_Allgather_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Allgather_init
func MPI_Allgather_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Allgather_init_c
func MPI_Allgather_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Allgatherv
//go:noescape
func MPI_Allgatherv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Allgatherv_c
//go:noescape
func MPI_Allgatherv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Allgatherv_init
func MPI_Allgatherv_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Allgatherv_init_c
func MPI_Allgatherv_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Alloc_mem
func MPI_Alloc_mem(size int32, info MPI_Info, baseptr unsafe.Pointer) int32

//go:wasmimport mpi MPI_Allreduce
//go:noescape
func MPI_Allreduce(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Allreduce_c
//go:noescape
func MPI_Allreduce_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Allreduce_init
func MPI_Allreduce_init(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Allreduce_init_c
func MPI_Allreduce_init_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Alltoall
//go:noescape
func MPI_Alltoall(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Alltoall_c
//go:noescape
func MPI_Alltoall_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Alltoall_init
func MPI_Alltoall_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Alltoall_init_c
func MPI_Alltoall_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Alltoallv
//go:noescape
func MPI_Alltoallv(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Alltoallv_c
//go:noescape
func MPI_Alltoallv_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Alltoallv_init
func MPI_Alltoallv_init(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Alltoallv_init_c
func MPI_Alltoallv_init_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Alltoallw
//go:noescape
func MPI_Alltoallw(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Alltoallw_c
//go:noescape
func MPI_Alltoallw_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Alltoallw_init
func MPI_Alltoallw_init(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Alltoallw_init_c
func MPI_Alltoallw_init_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Attr_delete
//go:noescape
func MPI_Attr_delete(comm MPI_Comm, keyval int32) int32

//go:wasmimport mpi MPI_Attr_get
func MPI_Attr_get(comm MPI_Comm, keyval int32, attribute_val unsafe.Pointer, flag *int32) int32

//go:wasmimport mpi MPI_Attr_put
func MPI_Attr_put(comm MPI_Comm, keyval int32, attribute_val unsafe.Pointer) int32

//go:wasmimport mpi MPI_Barrier
//go:noescape
func MPI_Barrier(comm MPI_Comm) int32

//go:wasmimport mpi MPI_Barrier_init
func MPI_Barrier_init(comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Bcast
//go:noescape
func MPI_Bcast(buffer unsafe.Pointer, count int32, datatype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Bcast_c
//go:noescape
func MPI_Bcast_c(buffer unsafe.Pointer, count int64, datatype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Bcast_init
func MPI_Bcast_init(buffer unsafe.Pointer, count int32, datatype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Bcast_init_c
func MPI_Bcast_init_c(buffer unsafe.Pointer, count int64, datatype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Bsend
//go:noescape
func MPI_Bsend(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Bsend_c
//go:noescape
func MPI_Bsend_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Bsend_init
func MPI_Bsend_init(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Bsend_init_c
func MPI_Bsend_init_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Buffer_attach
func MPI_Buffer_attach(buffer unsafe.Pointer, size int32) int32

//go:wasmimport mpi MPI_Buffer_attach_c
func MPI_Buffer_attach_c(buffer unsafe.Pointer, size int64) int32

//go:wasmimport mpi MPI_Buffer_detach
func MPI_Buffer_detach(buffer_addr unsafe.Pointer, size *int32) int32

//go:wasmimport mpi MPI_Buffer_detach_c
func MPI_Buffer_detach_c(buffer_addr unsafe.Pointer, size *int64) int32

//go:wasmimport mpi MPI_Buffer_flush
//go:noescape
func MPI_Buffer_flush() int32

//go:wasmimport mpi MPI_Buffer_iflush
func MPI_Buffer_iflush(request *MPI_Request) int32

//go:wasmimport mpi MPI_Cancel
//go:noescape
func MPI_Cancel(request *MPI_Request) int32

//go:wasmimport mpi MPI_Cart_coords
//go:noescape
func MPI_Cart_coords(comm MPI_Comm, rank int32, maxdims int32, coords *int32) int32

//go:wasmimport mpi MPI_Cart_create
//go:noescape
func MPI_Cart_create(comm_old MPI_Comm, ndims int32, dims *int32, periods *int32, reorder int32, comm_cart *MPI_Comm) int32

//go:wasmimport mpi MPI_Cart_get
//go:noescape
func MPI_Cart_get(comm MPI_Comm, maxdims int32, dims *int32, periods *int32, coords *int32) int32

//go:wasmimport mpi MPI_Cart_map
//go:noescape
func MPI_Cart_map(comm MPI_Comm, ndims int32, dims *int32, periods *int32, newrank *int32) int32

//go:wasmimport mpi MPI_Cart_rank
//go:noescape
func MPI_Cart_rank(comm MPI_Comm, coords *int32, rank *int32) int32

//go:wasmimport mpi MPI_Cart_shift
//go:noescape
func MPI_Cart_shift(comm MPI_Comm, direction int32, disp int32, rank_source *int32, rank_dest *int32) int32

//go:wasmimport mpi MPI_Cart_sub
//go:noescape
func MPI_Cart_sub(comm MPI_Comm, remain_dims *int32, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Cartdim_get
//go:noescape
func MPI_Cartdim_get(comm MPI_Comm, ndims *int32) int32

//go:wasmimport mpi MPI_Close_port
//go:noescape
func MPI_Close_port(port_name *byte) int32

//go:wasmimport mpi MPI_Comm_accept
//go:noescape
func MPI_Comm_accept(port_name *byte, info MPI_Info, root int32, comm MPI_Comm, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_attach_buffer
func MPI_Comm_attach_buffer(comm MPI_Comm, buffer unsafe.Pointer, size int32) int32

//go:wasmimport mpi MPI_Comm_attach_buffer_c
func MPI_Comm_attach_buffer_c(comm MPI_Comm, buffer unsafe.Pointer, size int64) int32

//go:wasmimport mpi MPI_Comm_call_errhandler
//go:noescape
func MPI_Comm_call_errhandler(comm MPI_Comm, errorcode int32) int32

//go:wasmimport mpi MPI_Comm_compare
//go:noescape
func MPI_Comm_compare(comm1 MPI_Comm, comm2 MPI_Comm, result *int32) int32

//go:wasmimport mpi MPI_Comm_connect
//go:noescape
func MPI_Comm_connect(port_name *byte, info MPI_Info, root int32, comm MPI_Comm, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_create
//go:noescape
func MPI_Comm_create(comm MPI_Comm, group MPI_Group, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_create_errhandler
//go:noescape
func MPI_Comm_create_errhandler(comm_errhandler_fn uintptr, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_Comm_create_from_group
//go:noescape
func MPI_Comm_create_from_group(group MPI_Group, stringtag *byte, info MPI_Info, errhandler MPI_Errhandler, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_create_group
//go:noescape
func MPI_Comm_create_group(comm MPI_Comm, group MPI_Group, tag int32, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_create_keyval
func MPI_Comm_create_keyval(comm_copy_attr_fn uintptr, comm_delete_attr_fn uintptr, comm_keyval *int32, extra_state unsafe.Pointer) int32

//go:wasmimport mpi MPI_Comm_delete_attr
//go:noescape
func MPI_Comm_delete_attr(comm MPI_Comm, comm_keyval int32) int32

//go:wasmimport mpi MPI_Comm_detach_buffer
func MPI_Comm_detach_buffer(comm MPI_Comm, buffer_addr unsafe.Pointer, size *int32) int32

//go:wasmimport mpi MPI_Comm_detach_buffer_c
func MPI_Comm_detach_buffer_c(comm MPI_Comm, buffer_addr unsafe.Pointer, size *int64) int32

//go:wasmimport mpi MPI_Comm_disconnect
//go:noescape
func MPI_Comm_disconnect(comm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_dup
//go:noescape
func MPI_Comm_dup(comm MPI_Comm, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_dup_with_info
//go:noescape
func MPI_Comm_dup_with_info(comm MPI_Comm, info MPI_Info, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_flush_buffer
//go:noescape
func MPI_Comm_flush_buffer(comm MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_free
//go:noescape
func MPI_Comm_free(comm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_free_keyval
//go:noescape
func MPI_Comm_free_keyval(comm_keyval *int32) int32

//go:wasmimport mpi MPI_Comm_fromint
//go:noescape
func MPI_Comm_fromint(comm int32) MPI_Comm

//go:wasmimport mpi MPI_Comm_get_attr
func MPI_Comm_get_attr(comm MPI_Comm, comm_keyval int32, attribute_val unsafe.Pointer, flag *int32) int32

//go:wasmimport mpi MPI_Comm_get_errhandler
//go:noescape
func MPI_Comm_get_errhandler(comm MPI_Comm, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_Comm_get_info
//go:noescape
func MPI_Comm_get_info(comm MPI_Comm, info_used *MPI_Info) int32

//go:wasmimport mpi MPI_Comm_get_name
//go:noescape
func MPI_Comm_get_name(comm MPI_Comm, comm_name *byte, resultlen *int32) int32

//go:wasmimport mpi MPI_Comm_get_parent
//go:noescape
func MPI_Comm_get_parent(parent *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_group
//go:noescape
func MPI_Comm_group(comm MPI_Comm, group *MPI_Group) int32

//go:wasmimport mpi MPI_Comm_idup
func MPI_Comm_idup(comm MPI_Comm, newcomm *MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Comm_idup_with_info
func MPI_Comm_idup_with_info(comm MPI_Comm, info MPI_Info, newcomm *MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Comm_iflush_buffer
func MPI_Comm_iflush_buffer(comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Comm_join
//go:noescape
func MPI_Comm_join(fd int32, intercomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_rank
//go:noescape
func MPI_Comm_rank(comm MPI_Comm, rank *int32) int32

//go:wasmimport mpi MPI_Comm_remote_group
//go:noescape
func MPI_Comm_remote_group(comm MPI_Comm, group *MPI_Group) int32

//go:wasmimport mpi MPI_Comm_remote_size
//go:noescape
func MPI_Comm_remote_size(comm MPI_Comm, size *int32) int32

//go:wasmimport mpi MPI_Comm_set_attr
func MPI_Comm_set_attr(comm MPI_Comm, comm_keyval int32, attribute_val unsafe.Pointer) int32

//go:wasmimport mpi MPI_Comm_set_errhandler
//go:noescape
func MPI_Comm_set_errhandler(comm MPI_Comm, errhandler MPI_Errhandler) int32

//go:wasmimport mpi MPI_Comm_set_info
//go:noescape
func MPI_Comm_set_info(comm MPI_Comm, info MPI_Info) int32

//go:wasmimport mpi MPI_Comm_set_name
//go:noescape
func MPI_Comm_set_name(comm MPI_Comm, comm_name *byte) int32

//go:wasmimport mpi MPI_Comm_size
//go:noescape
func MPI_Comm_size(comm MPI_Comm, size *int32) int32

//go:wasmimport mpi MPI_Comm_spawn
//go:noescape
func MPI_Comm_spawn(command *byte, argv unsafe.Pointer, maxprocs int32, info MPI_Info, root int32, comm MPI_Comm, intercomm *MPI_Comm, array_of_errcodes *int32) int32

//go:wasmimport mpi MPI_Comm_spawn_multiple
//go:noescape
func MPI_Comm_spawn_multiple(count int32, array_of_commands unsafe.Pointer, array_of_argv unsafe.Pointer, array_of_maxprocs *int32, array_of_info *MPI_Info, root int32, comm MPI_Comm, intercomm *MPI_Comm, array_of_errcodes *int32) int32

//go:wasmimport mpi MPI_Comm_split
//go:noescape
func MPI_Comm_split(comm MPI_Comm, color int32, key int32, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_split_type
//go:noescape
func MPI_Comm_split_type(comm MPI_Comm, split_type int32, key int32, info MPI_Info, newcomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Comm_test_inter
//go:noescape
func MPI_Comm_test_inter(comm MPI_Comm, flag *int32) int32

//go:wasmimport mpi MPI_Comm_toint
//go:noescape
func MPI_Comm_toint(comm MPI_Comm) int32

//go:wasmimport mpi MPI_Compare_and_swap
func MPI_Compare_and_swap(origin_addr unsafe.Pointer, compare_addr unsafe.Pointer, result_addr unsafe.Pointer, datatype MPI_Datatype, target_rank int32, target_disp int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Dims_create
//go:noescape
func MPI_Dims_create(nnodes int32, ndims int32, dims *int32) int32

//go:wasmimport mpi MPI_Dist_graph_create
//go:noescape
func MPI_Dist_graph_create(comm_old MPI_Comm, n int32, sources *int32, degrees *int32, destinations *int32, weights *int32, info MPI_Info, reorder int32, comm_dist_graph *MPI_Comm) int32

//go:wasmimport mpi MPI_Dist_graph_create_adjacent
//go:noescape
func MPI_Dist_graph_create_adjacent(comm_old MPI_Comm, indegree int32, sources *int32, sourceweights *int32, outdegree int32, destinations *int32, destweights *int32, info MPI_Info, reorder int32, comm_dist_graph *MPI_Comm) int32

//go:wasmimport mpi MPI_Dist_graph_neighbors
//go:noescape
func MPI_Dist_graph_neighbors(comm MPI_Comm, maxindegree int32, sources *int32, sourceweights *int32, maxoutdegree int32, destinations *int32, destweights *int32) int32

//go:wasmimport mpi MPI_Dist_graph_neighbors_count
//go:noescape
func MPI_Dist_graph_neighbors_count(comm MPI_Comm, indegree *int32, outdegree *int32, weighted *int32) int32

//go:wasmimport mpi MPI_Errhandler_free
//go:noescape
func MPI_Errhandler_free(errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_Errhandler_fromint
//go:noescape
func MPI_Errhandler_fromint(errhandler int32) MPI_Errhandler

//go:wasmimport mpi MPI_Errhandler_toint
//go:noescape
func MPI_Errhandler_toint(errhandler MPI_Errhandler) int32

//go:wasmimport mpi MPI_Error_class
//go:noescape
func MPI_Error_class(errorcode int32, errorclass *int32) int32

//go:wasmimport mpi MPI_Error_string
//go:noescape
func MPI_Error_string(errorcode int32, string_ *byte, resultlen *int32) int32

//go:wasmimport mpi MPI_Exscan
//go:noescape
func MPI_Exscan(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Exscan_c
//go:noescape
func MPI_Exscan_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Exscan_init
func MPI_Exscan_init(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Exscan_init_c
func MPI_Exscan_init_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Fetch_and_op
func MPI_Fetch_and_op(origin_addr unsafe.Pointer, result_addr unsafe.Pointer, datatype MPI_Datatype, target_rank int32, target_disp int32, op MPI_Op, win MPI_Win) int32

//go:wasmimport mpi MPI_File_call_errhandler
//go:noescape
func MPI_File_call_errhandler(fh MPI_File, errorcode int32) int32

//go:wasmimport mpi MPI_File_close
//go:noescape
func MPI_File_close(fh *MPI_File) int32

//go:wasmimport mpi MPI_File_create_errhandler
//go:noescape
func MPI_File_create_errhandler(file_errhandler_fn uintptr, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_File_delete
//go:noescape
func MPI_File_delete(filename *byte, info MPI_Info) int32

//go:wasmimport mpi MPI_File_fromint
//go:noescape
func MPI_File_fromint(file int32) MPI_File

//go:wasmimport mpi MPI_File_get_amode
//go:noescape
func MPI_File_get_amode(fh MPI_File, amode *int32) int32

//go:wasmimport mpi MPI_File_get_atomicity
//go:noescape
func MPI_File_get_atomicity(fh MPI_File, flag *int32) int32

//go:wasmimport mpi MPI_File_get_byte_offset
//go:noescape
func MPI_File_get_byte_offset(fh MPI_File, offset int64, disp *int64) int32

//go:wasmimport mpi MPI_File_get_errhandler
//go:noescape
func MPI_File_get_errhandler(file MPI_File, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_File_get_group
//go:noescape
func MPI_File_get_group(fh MPI_File, group *MPI_Group) int32

//go:wasmimport mpi MPI_File_get_info
//go:noescape
func MPI_File_get_info(fh MPI_File, info_used *MPI_Info) int32

//go:wasmimport mpi MPI_File_get_position
//go:noescape
func MPI_File_get_position(fh MPI_File, offset *int64) int32

//go:wasmimport mpi MPI_File_get_position_shared
//go:noescape
func MPI_File_get_position_shared(fh MPI_File, offset *int64) int32

//go:wasmimport mpi MPI_File_get_size
//go:noescape
func MPI_File_get_size(fh MPI_File, size *int64) int32

//go:wasmimport mpi MPI_File_get_type_extent
//go:noescape
func MPI_File_get_type_extent(fh MPI_File, datatype MPI_Datatype, extent *int32) int32

//go:wasmimport mpi MPI_File_get_type_extent_c
//go:noescape
func MPI_File_get_type_extent_c(fh MPI_File, datatype MPI_Datatype, extent *int64) int32

//go:wasmimport mpi MPI_File_get_view
//go:noescape
func MPI_File_get_view(fh MPI_File, disp *int64, etype *MPI_Datatype, filetype *MPI_Datatype, datarep *byte) int32

//go:wasmimport mpi MPI_File_iread
func MPI_File_iread(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_all
func MPI_File_iread_all(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_all_c
func MPI_File_iread_all_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_at
func MPI_File_iread_at(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_at_all
func MPI_File_iread_at_all(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_at_all_c
func MPI_File_iread_at_all_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_at_c
func MPI_File_iread_at_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_c
func MPI_File_iread_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_shared
func MPI_File_iread_shared(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iread_shared_c
func MPI_File_iread_shared_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite
func MPI_File_iwrite(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_all
func MPI_File_iwrite_all(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_all_c
func MPI_File_iwrite_all_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_at
func MPI_File_iwrite_at(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_at_all
func MPI_File_iwrite_at_all(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_at_all_c
func MPI_File_iwrite_at_all_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_at_c
func MPI_File_iwrite_at_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_c
func MPI_File_iwrite_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_shared
func MPI_File_iwrite_shared(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_iwrite_shared_c
func MPI_File_iwrite_shared_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, request *MPI_Request) int32

//go:wasmimport mpi MPI_File_open
//go:noescape
func MPI_File_open(comm MPI_Comm, filename *byte, amode int32, info MPI_Info, fh *MPI_File) int32

//go:wasmimport mpi MPI_File_preallocate
//go:noescape
func MPI_File_preallocate(fh MPI_File, size int64) int32

//go:wasmimport mpi MPI_File_read
//go:noescape
func MPI_File_read(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_all
//go:noescape
func MPI_File_read_all(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_all_begin
func MPI_File_read_all_begin(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_read_all_begin_c
func MPI_File_read_all_begin_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_read_all_c
//go:noescape
func MPI_File_read_all_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_all_end
func MPI_File_read_all_end(fh MPI_File, buf unsafe.Pointer, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_at
//go:noescape
func MPI_File_read_at(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_at_all
//go:noescape
func MPI_File_read_at_all(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_at_all_begin
func MPI_File_read_at_all_begin(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_read_at_all_begin_c
func MPI_File_read_at_all_begin_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_read_at_all_c
//go:noescape
func MPI_File_read_at_all_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_at_all_end
func MPI_File_read_at_all_end(fh MPI_File, buf unsafe.Pointer, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_at_c
//go:noescape
func MPI_File_read_at_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_c
//go:noescape
func MPI_File_read_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_ordered
func MPI_File_read_ordered(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_ordered_begin
func MPI_File_read_ordered_begin(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_read_ordered_begin_c
func MPI_File_read_ordered_begin_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_read_ordered_c
func MPI_File_read_ordered_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_ordered_end
func MPI_File_read_ordered_end(fh MPI_File, buf unsafe.Pointer, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_shared
//go:noescape
func MPI_File_read_shared(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_read_shared_c
//go:noescape
func MPI_File_read_shared_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_seek
//go:noescape
func MPI_File_seek(fh MPI_File, offset int64, whence int32) int32

//go:wasmimport mpi MPI_File_seek_shared
//go:noescape
func MPI_File_seek_shared(fh MPI_File, offset int64, whence int32) int32

//go:wasmimport mpi MPI_File_set_atomicity
//go:noescape
func MPI_File_set_atomicity(fh MPI_File, flag int32) int32

//go:wasmimport mpi MPI_File_set_errhandler
//go:noescape
func MPI_File_set_errhandler(file MPI_File, errhandler MPI_Errhandler) int32

//go:wasmimport mpi MPI_File_set_info
//go:noescape
func MPI_File_set_info(fh MPI_File, info MPI_Info) int32

//go:wasmimport mpi MPI_File_set_size
//go:noescape
func MPI_File_set_size(fh MPI_File, size int64) int32

//go:wasmimport mpi MPI_File_set_view
//go:noescape
func MPI_File_set_view(fh MPI_File, disp int64, etype MPI_Datatype, filetype MPI_Datatype, datarep *byte, info MPI_Info) int32

//go:wasmimport mpi MPI_File_sync
//go:noescape
func MPI_File_sync(fh MPI_File) int32

//go:wasmimport mpi MPI_File_toint
//go:noescape
func MPI_File_toint(file MPI_File) int32

//go:wasmimport mpi MPI_File_write
//go:noescape
func MPI_File_write(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_all
//go:noescape
func MPI_File_write_all(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_all_begin
func MPI_File_write_all_begin(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_write_all_begin_c
func MPI_File_write_all_begin_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_write_all_c
//go:noescape
func MPI_File_write_all_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_all_end
func MPI_File_write_all_end(fh MPI_File, buf unsafe.Pointer, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_at
//go:noescape
func MPI_File_write_at(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_at_all
//go:noescape
func MPI_File_write_at_all(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_at_all_begin
func MPI_File_write_at_all_begin(fh MPI_File, offset int64, buf unsafe.Pointer, count int32, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_write_at_all_begin_c
func MPI_File_write_at_all_begin_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_write_at_all_c
//go:noescape
func MPI_File_write_at_all_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_at_all_end
func MPI_File_write_at_all_end(fh MPI_File, buf unsafe.Pointer, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_at_c
//go:noescape
func MPI_File_write_at_c(fh MPI_File, offset int64, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_c
//go:noescape
func MPI_File_write_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_ordered
func MPI_File_write_ordered(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_ordered_begin
func MPI_File_write_ordered_begin(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_write_ordered_begin_c
func MPI_File_write_ordered_begin_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_File_write_ordered_c
func MPI_File_write_ordered_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_ordered_end
func MPI_File_write_ordered_end(fh MPI_File, buf unsafe.Pointer, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_shared
//go:noescape
func MPI_File_write_shared(fh MPI_File, buf unsafe.Pointer, count int32, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_File_write_shared_c
//go:noescape
func MPI_File_write_shared_c(fh MPI_File, buf unsafe.Pointer, count int64, datatype MPI_Datatype, status *MPI_Status) int32

//go:wasmimport mpi MPI_Finalize
//go:noescape
func MPI_Finalize() int32

//go:wasmimport mpi MPI_Finalized
//go:noescape
func MPI_Finalized(flag *int32) int32

//go:wasmimport mpi MPI_Free_mem
func MPI_Free_mem(base unsafe.Pointer) int32

//go:wasmimport mpi MPI_Gather
//go:noescape
func MPI_Gather(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Gather_c
//go:noescape
func MPI_Gather_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Gather_init
func MPI_Gather_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Gather_init_c
func MPI_Gather_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Gatherv
//go:noescape
func MPI_Gatherv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Gatherv_c
//go:noescape
func MPI_Gatherv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Gatherv_init
func MPI_Gatherv_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Gatherv_init_c
func MPI_Gatherv_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Get
func MPI_Get(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, win MPI_Win) int32

//go:wasmimport mpi MPI_Get_accumulate
func MPI_Get_accumulate(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, result_addr unsafe.Pointer, result_count int32, result_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win) int32

//go:wasmimport mpi MPI_Get_accumulate_c
func MPI_Get_accumulate_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, result_addr unsafe.Pointer, result_count int64, result_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win) int32

//go:wasmimport mpi MPI_Get_address
func MPI_Get_address(location unsafe.Pointer, address *int32) int32

//go:wasmimport mpi MPI_Get_c
func MPI_Get_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, win MPI_Win) int32

//go:wasmimport mpi MPI_Get_count
//go:noescape
func MPI_Get_count(status *MPI_Status, datatype MPI_Datatype, count *int32) int32

//go:wasmimport mpi MPI_Get_count_c
//go:noescape
func MPI_Get_count_c(status *MPI_Status, datatype MPI_Datatype, count *int64) int32

//go:wasmimport mpi MPI_Get_elements
//go:noescape
func MPI_Get_elements(status *MPI_Status, datatype MPI_Datatype, count *int32) int32

//go:wasmimport mpi MPI_Get_elements_c
//go:noescape
func MPI_Get_elements_c(status *MPI_Status, datatype MPI_Datatype, count *int64) int32

//go:wasmimport mpi MPI_Get_elements_x
//go:noescape
func MPI_Get_elements_x(status *MPI_Status, datatype MPI_Datatype, count *int64) int32

//go:wasmimport mpi MPI_Get_hw_resource_info
//go:noescape
func MPI_Get_hw_resource_info(hw_info *MPI_Info) int32

//go:wasmimport mpi MPI_Get_library_version
//go:noescape
func MPI_Get_library_version(version *byte, resultlen *int32) int32

//go:wasmimport mpi MPI_Get_processor_name
//go:noescape
func MPI_Get_processor_name(name *byte, resultlen *int32) int32

//go:wasmimport mpi MPI_Get_version
//go:noescape
func MPI_Get_version(version *int32, subversion *int32) int32

//go:wasmimport mpi MPI_Graph_create
//go:noescape
func MPI_Graph_create(comm_old MPI_Comm, nnodes int32, index *int32, edges *int32, reorder int32, comm_graph *MPI_Comm) int32

//go:wasmimport mpi MPI_Graph_get
//go:noescape
func MPI_Graph_get(comm MPI_Comm, maxindex int32, maxedges int32, index *int32, edges *int32) int32

//go:wasmimport mpi MPI_Graph_map
//go:noescape
func MPI_Graph_map(comm MPI_Comm, nnodes int32, index *int32, edges *int32, newrank *int32) int32

//go:wasmimport mpi MPI_Graph_neighbors
//go:noescape
func MPI_Graph_neighbors(comm MPI_Comm, rank int32, maxneighbors int32, neighbors *int32) int32

//go:wasmimport mpi MPI_Graph_neighbors_count
//go:noescape
func MPI_Graph_neighbors_count(comm MPI_Comm, rank int32, nneighbors *int32) int32

//go:wasmimport mpi MPI_Graphdims_get
//go:noescape
func MPI_Graphdims_get(comm MPI_Comm, nnodes *int32, nedges *int32) int32

//go:wasmimport mpi MPI_Grequest_complete
//go:noescape
func MPI_Grequest_complete(request MPI_Request) int32

//go:wasmimport mpi MPI_Grequest_start
func MPI_Grequest_start(query_fn uintptr, free_fn uintptr, cancel_fn uintptr, extra_state unsafe.Pointer, request *MPI_Request) int32

//go:wasmimport mpi MPI_Group_compare
//go:noescape
func MPI_Group_compare(group1 MPI_Group, group2 MPI_Group, result *int32) int32

//go:wasmimport mpi MPI_Group_difference
//go:noescape
func MPI_Group_difference(group1 MPI_Group, group2 MPI_Group, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Group_excl
//go:noescape
func MPI_Group_excl(group MPI_Group, n int32, ranks *int32, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Group_free
//go:noescape
func MPI_Group_free(group *MPI_Group) int32

//go:wasmimport mpi MPI_Group_from_session_pset
//go:noescape
func MPI_Group_from_session_pset(session MPI_Session, pset_name *byte, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Group_fromint
//go:noescape
func MPI_Group_fromint(group int32) MPI_Group

//go:wasmimport mpi MPI_Group_incl
//go:noescape
func MPI_Group_incl(group MPI_Group, n int32, ranks *int32, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Group_intersection
//go:noescape
func MPI_Group_intersection(group1 MPI_Group, group2 MPI_Group, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Group_range_excl
//go:noescape
func MPI_Group_range_excl(group MPI_Group, n int32, ranges *int32, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Group_range_incl
//go:noescape
func MPI_Group_range_incl(group MPI_Group, n int32, ranges *int32, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Group_rank
//go:noescape
func MPI_Group_rank(group MPI_Group, rank *int32) int32

//go:wasmimport mpi MPI_Group_size
//go:noescape
func MPI_Group_size(group MPI_Group, size *int32) int32

//go:wasmimport mpi MPI_Group_toint
//go:noescape
func MPI_Group_toint(group MPI_Group) int32

//go:wasmimport mpi MPI_Group_translate_ranks
//go:noescape
func MPI_Group_translate_ranks(group1 MPI_Group, n int32, ranks1 *int32, group2 MPI_Group, ranks2 *int32) int32

//go:wasmimport mpi MPI_Group_union
//go:noescape
func MPI_Group_union(group1 MPI_Group, group2 MPI_Group, newgroup *MPI_Group) int32

//go:wasmimport mpi MPI_Iallgather
func MPI_Iallgather(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iallgather_c
func MPI_Iallgather_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iallgatherv
func MPI_Iallgatherv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iallgatherv_c
func MPI_Iallgatherv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iallreduce
func MPI_Iallreduce(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iallreduce_c
func MPI_Iallreduce_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ialltoall
func MPI_Ialltoall(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ialltoall_c
func MPI_Ialltoall_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ialltoallv
func MPI_Ialltoallv(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ialltoallv_c
func MPI_Ialltoallv_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ialltoallw
func MPI_Ialltoallw(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ialltoallw_c
func MPI_Ialltoallw_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ibarrier
func MPI_Ibarrier(comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ibcast
func MPI_Ibcast(buffer unsafe.Pointer, count int32, datatype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ibcast_c
func MPI_Ibcast_c(buffer unsafe.Pointer, count int64, datatype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ibsend
func MPI_Ibsend(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ibsend_c
func MPI_Ibsend_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iexscan
func MPI_Iexscan(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iexscan_c
func MPI_Iexscan_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Igather
func MPI_Igather(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Igather_c
func MPI_Igather_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Igatherv
func MPI_Igatherv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Igatherv_c
func MPI_Igatherv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Improbe
//go:noescape
func MPI_Improbe(source int32, tag int32, comm MPI_Comm, flag *int32, message *MPI_Message, status *MPI_Status) int32

//go:wasmimport mpi MPI_Imrecv
func MPI_Imrecv(buf unsafe.Pointer, count int32, datatype MPI_Datatype, message *MPI_Message, request *MPI_Request) int32

//go:wasmimport mpi MPI_Imrecv_c
func MPI_Imrecv_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, message *MPI_Message, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_allgather
func MPI_Ineighbor_allgather(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_allgather_c
func MPI_Ineighbor_allgather_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_allgatherv
func MPI_Ineighbor_allgatherv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_allgatherv_c
func MPI_Ineighbor_allgatherv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_alltoall
func MPI_Ineighbor_alltoall(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_alltoall_c
func MPI_Ineighbor_alltoall_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_alltoallv
func MPI_Ineighbor_alltoallv(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_alltoallv_c
func MPI_Ineighbor_alltoallv_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_alltoallw
func MPI_Ineighbor_alltoallw(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ineighbor_alltoallw_c
func MPI_Ineighbor_alltoallw_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Info_create
//go:noescape
func MPI_Info_create(info *MPI_Info) int32

//go:wasmimport mpi MPI_Info_create_env
//go:noescape
func MPI_Info_create_env(argc int32, argv unsafe.Pointer, info *MPI_Info) int32

//go:wasmimport mpi MPI_Info_delete
//go:noescape
func MPI_Info_delete(info MPI_Info, key *byte) int32

//go:wasmimport mpi MPI_Info_dup
//go:noescape
func MPI_Info_dup(info MPI_Info, newinfo *MPI_Info) int32

//go:wasmimport mpi MPI_Info_free
//go:noescape
func MPI_Info_free(info *MPI_Info) int32

//go:wasmimport mpi MPI_Info_fromint
//go:noescape
func MPI_Info_fromint(info int32) MPI_Info

//go:wasmimport mpi MPI_Info_get
//go:noescape
func MPI_Info_get(info MPI_Info, key *byte, valuelen int32, value *byte, flag *int32) int32

//go:wasmimport mpi MPI_Info_get_nkeys
//go:noescape
func MPI_Info_get_nkeys(info MPI_Info, nkeys *int32) int32

//go:wasmimport mpi MPI_Info_get_nthkey
//go:noescape
func MPI_Info_get_nthkey(info MPI_Info, n int32, key *byte) int32

//go:wasmimport mpi MPI_Info_get_string
//go:noescape
func MPI_Info_get_string(info MPI_Info, key *byte, buflen *int32, value *byte, flag *int32) int32

//go:wasmimport mpi MPI_Info_get_valuelen
//go:noescape
func MPI_Info_get_valuelen(info MPI_Info, key *byte, valuelen *int32, flag *int32) int32

//go:wasmimport mpi MPI_Info_set
//go:noescape
func MPI_Info_set(info MPI_Info, key *byte, value *byte) int32

//go:wasmimport mpi MPI_Info_toint
//go:noescape
func MPI_Info_toint(info MPI_Info) int32

//go:wasmimport mpi MPI_Init
//go:noescape
func MPI_Init(argc *int32, argv unsafe.Pointer) int32

//go:wasmimport mpi MPI_Init_thread
//go:noescape
func MPI_Init_thread(argc *int32, argv unsafe.Pointer, required int32, provided *int32) int32

//go:wasmimport mpi MPI_Initialized
//go:noescape
func MPI_Initialized(flag *int32) int32

//go:wasmimport mpi MPI_Intercomm_create
//go:noescape
func MPI_Intercomm_create(local_comm MPI_Comm, local_leader int32, peer_comm MPI_Comm, remote_leader int32, tag int32, newintercomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Intercomm_create_from_groups
//go:noescape
func MPI_Intercomm_create_from_groups(local_group MPI_Group, local_leader int32, remote_group MPI_Group, remote_leader int32, stringtag *byte, info MPI_Info, errhandler MPI_Errhandler, newintercomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Intercomm_merge
//go:noescape
func MPI_Intercomm_merge(intercomm MPI_Comm, high int32, newintracomm *MPI_Comm) int32

//go:wasmimport mpi MPI_Iprobe
//go:noescape
func MPI_Iprobe(source int32, tag int32, comm MPI_Comm, flag *int32, status *MPI_Status) int32

//go:wasmimport mpi MPI_Irecv
func MPI_Irecv(buf unsafe.Pointer, count int32, datatype MPI_Datatype, source int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Irecv_c
func MPI_Irecv_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, source int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ireduce
func MPI_Ireduce(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ireduce_c
func MPI_Ireduce_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ireduce_scatter
func MPI_Ireduce_scatter(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcounts *int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ireduce_scatter_block
func MPI_Ireduce_scatter_block(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcount int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ireduce_scatter_block_c
func MPI_Ireduce_scatter_block_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcount int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ireduce_scatter_c
func MPI_Ireduce_scatter_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcounts *int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Irsend
func MPI_Irsend(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Irsend_c
func MPI_Irsend_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Is_thread_main
//go:noescape
func MPI_Is_thread_main(flag *int32) int32

//go:wasmimport mpi MPI_Iscan
func MPI_Iscan(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iscan_c
func MPI_Iscan_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iscatter
func MPI_Iscatter(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iscatter_c
func MPI_Iscatter_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iscatterv
func MPI_Iscatterv(sendbuf unsafe.Pointer, sendcounts *int32, displs *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Iscatterv_c
func MPI_Iscatterv_c(sendbuf unsafe.Pointer, sendcounts *int64, displs *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Isend
func MPI_Isend(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Isend_c
func MPI_Isend_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Isendrecv
func MPI_Isendrecv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, dest int32, sendtag int32, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, source int32, recvtag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Isendrecv_c
func MPI_Isendrecv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, dest int32, sendtag int32, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, source int32, recvtag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Isendrecv_replace
func MPI_Isendrecv_replace(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, sendtag int32, source int32, recvtag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Isendrecv_replace_c
func MPI_Isendrecv_replace_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, sendtag int32, source int32, recvtag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Issend
func MPI_Issend(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Issend_c
func MPI_Issend_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Keyval_create
func MPI_Keyval_create(copy_fn uintptr, delete_fn uintptr, keyval *int32, extra_state unsafe.Pointer) int32

//go:wasmimport mpi MPI_Keyval_free
//go:noescape
func MPI_Keyval_free(keyval *int32) int32

//go:wasmimport mpi MPI_Lookup_name
//go:noescape
func MPI_Lookup_name(service_name *byte, info MPI_Info, port_name *byte) int32

//go:wasmimport mpi MPI_Message_fromint
//go:noescape
func MPI_Message_fromint(message int32) MPI_Message

//go:wasmimport mpi MPI_Message_toint
//go:noescape
func MPI_Message_toint(message MPI_Message) int32

//go:wasmimport mpi MPI_Mprobe
//go:noescape
func MPI_Mprobe(source int32, tag int32, comm MPI_Comm, message *MPI_Message, status *MPI_Status) int32

//go:wasmimport mpi MPI_Mrecv
//go:noescape
func MPI_Mrecv(buf unsafe.Pointer, count int32, datatype MPI_Datatype, message *MPI_Message, status *MPI_Status) int32

//go:wasmimport mpi MPI_Mrecv_c
//go:noescape
func MPI_Mrecv_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, message *MPI_Message, status *MPI_Status) int32

//go:wasmimport mpi MPI_Neighbor_allgather
//go:noescape
func MPI_Neighbor_allgather(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_allgather_c
//go:noescape
func MPI_Neighbor_allgather_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_allgather_init
func MPI_Neighbor_allgather_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_allgather_init_c
func MPI_Neighbor_allgather_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_allgatherv
//go:noescape
func MPI_Neighbor_allgatherv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_allgatherv_c
//go:noescape
func MPI_Neighbor_allgatherv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_allgatherv_init
func MPI_Neighbor_allgatherv_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_allgatherv_init_c
func MPI_Neighbor_allgatherv_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, displs *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_alltoall
//go:noescape
func MPI_Neighbor_alltoall(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_alltoall_c
//go:noescape
func MPI_Neighbor_alltoall_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_alltoall_init
func MPI_Neighbor_alltoall_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_alltoall_init_c
func MPI_Neighbor_alltoall_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_alltoallv
//go:noescape
func MPI_Neighbor_alltoallv(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_alltoallv_c
//go:noescape
func MPI_Neighbor_alltoallv_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_alltoallv_init
func MPI_Neighbor_alltoallv_init(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_alltoallv_init_c
func MPI_Neighbor_alltoallv_init_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtype MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_alltoallw
//go:noescape
func MPI_Neighbor_alltoallw(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_alltoallw_c
//go:noescape
func MPI_Neighbor_alltoallw_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Neighbor_alltoallw_init
func MPI_Neighbor_alltoallw_init(sendbuf unsafe.Pointer, sendcounts *int32, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int32, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Neighbor_alltoallw_init_c
func MPI_Neighbor_alltoallw_init_c(sendbuf unsafe.Pointer, sendcounts *int64, sdispls *int32, sendtypes *MPI_Datatype, recvbuf unsafe.Pointer, recvcounts *int64, rdispls *int32, recvtypes *MPI_Datatype, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Op_commutative
//go:noescape
func MPI_Op_commutative(op MPI_Op, commute *int32) int32

//go:wasmimport mpi MPI_Op_create
//go:noescape
func MPI_Op_create(user_fn uintptr, commute int32, op *MPI_Op) int32

//go:wasmimport mpi MPI_Op_create_c
//go:noescape
func MPI_Op_create_c(user_fn uintptr, commute int32, op *MPI_Op) int32

//go:wasmimport mpi MPI_Op_free
//go:noescape
func MPI_Op_free(op *MPI_Op) int32

//go:wasmimport mpi MPI_Op_fromint
//go:noescape
func MPI_Op_fromint(op int32) MPI_Op

//go:wasmimport mpi MPI_Op_toint
//go:noescape
func MPI_Op_toint(op MPI_Op) int32

//go:wasmimport mpi MPI_Open_port
//go:noescape
func MPI_Open_port(info MPI_Info, port_name *byte) int32

//go:wasmimport mpi MPI_Pack
func MPI_Pack(inbuf unsafe.Pointer, incount int32, datatype MPI_Datatype, outbuf unsafe.Pointer, outsize int32, position *int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Pack_c
func MPI_Pack_c(inbuf unsafe.Pointer, incount int64, datatype MPI_Datatype, outbuf unsafe.Pointer, outsize int64, position *int64, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Pack_external
func MPI_Pack_external(datarep *byte, inbuf unsafe.Pointer, incount int32, datatype MPI_Datatype, outbuf unsafe.Pointer, outsize int32, position *int32) int32

//go:wasmimport mpi MPI_Pack_external_c
func MPI_Pack_external_c(datarep *byte, inbuf unsafe.Pointer, incount int64, datatype MPI_Datatype, outbuf unsafe.Pointer, outsize int64, position *int64) int32

//go:wasmimport mpi MPI_Pack_external_size
//go:noescape
func MPI_Pack_external_size(datarep *byte, incount int32, datatype MPI_Datatype, size *int32) int32

//go:wasmimport mpi MPI_Pack_external_size_c
//go:noescape
func MPI_Pack_external_size_c(datarep *byte, incount int64, datatype MPI_Datatype, size *int64) int32

//go:wasmimport mpi MPI_Pack_size
//go:noescape
func MPI_Pack_size(incount int32, datatype MPI_Datatype, comm MPI_Comm, size *int32) int32

//go:wasmimport mpi MPI_Pack_size_c
//go:noescape
func MPI_Pack_size_c(incount int64, datatype MPI_Datatype, comm MPI_Comm, size *int64) int32

//go:wasmimport mpi MPI_Parrived
//go:noescape
func MPI_Parrived(request MPI_Request, partition int32, flag *int32) int32

//go:wasmimport mpi MPI_Pcontrol
//go:noescape
func MPI_Pcontrol(level int32, rest unsafe.Pointer) int32

//go:wasmimport mpi MPI_Pready
//go:noescape
func MPI_Pready(partition int32, request MPI_Request) int32

//go:wasmimport mpi MPI_Pready_list
//go:noescape
func MPI_Pready_list(length int32, array_of_partitions *int32, request MPI_Request) int32

//go:wasmimport mpi MPI_Pready_range
//go:noescape
func MPI_Pready_range(partition_low int32, partition_high int32, request MPI_Request) int32

//go:wasmimport mpi MPI_Precv_init
func MPI_Precv_init(buf unsafe.Pointer, partitions int32, count int64, datatype MPI_Datatype, source int32, tag int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Probe
//go:noescape
func MPI_Probe(source int32, tag int32, comm MPI_Comm, status *MPI_Status) int32

//go:wasmimport mpi MPI_Psend_init
func MPI_Psend_init(buf unsafe.Pointer, partitions int32, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Publish_name
//go:noescape
func MPI_Publish_name(service_name *byte, info MPI_Info, port_name *byte) int32

//go:wasmimport mpi MPI_Put
func MPI_Put(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, win MPI_Win) int32

//go:wasmimport mpi MPI_Put_c
func MPI_Put_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, win MPI_Win) int32

//go:wasmimport mpi MPI_Query_thread
//go:noescape
func MPI_Query_thread(provided *int32) int32

//go:wasmimport mpi MPI_Raccumulate
func MPI_Raccumulate(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Raccumulate_c
func MPI_Raccumulate_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Recv
//go:noescape
func MPI_Recv(buf unsafe.Pointer, count int32, datatype MPI_Datatype, source int32, tag int32, comm MPI_Comm, status *MPI_Status) int32

//go:wasmimport mpi MPI_Recv_c
//go:noescape
func MPI_Recv_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, source int32, tag int32, comm MPI_Comm, status *MPI_Status) int32

//go:wasmimport mpi MPI_Recv_init
func MPI_Recv_init(buf unsafe.Pointer, count int32, datatype MPI_Datatype, source int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Recv_init_c
func MPI_Recv_init_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, source int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Reduce
//go:noescape
func MPI_Reduce(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Reduce_c
//go:noescape
func MPI_Reduce_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Reduce_init
func MPI_Reduce_init(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Reduce_init_c
func MPI_Reduce_init_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Reduce_local
func MPI_Reduce_local(inbuf unsafe.Pointer, inoutbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op) int32

//go:wasmimport mpi MPI_Reduce_local_c
func MPI_Reduce_local_c(inbuf unsafe.Pointer, inoutbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op) int32

//go:wasmimport mpi MPI_Reduce_scatter
//go:noescape
func MPI_Reduce_scatter(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcounts *int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Reduce_scatter_block
//go:noescape
func MPI_Reduce_scatter_block(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcount int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Reduce_scatter_block_c
//go:noescape
func MPI_Reduce_scatter_block_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcount int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Reduce_scatter_block_init
func MPI_Reduce_scatter_block_init(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcount int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Reduce_scatter_block_init_c
func MPI_Reduce_scatter_block_init_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcount int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Reduce_scatter_c
//go:noescape
func MPI_Reduce_scatter_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcounts *int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Reduce_scatter_init
func MPI_Reduce_scatter_init(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcounts *int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Reduce_scatter_init_c
func MPI_Reduce_scatter_init_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, recvcounts *int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Register_datarep
func MPI_Register_datarep(datarep *byte, read_conversion_fn uintptr, write_conversion_fn uintptr, dtype_file_extent_fn uintptr, extra_state unsafe.Pointer) int32

//go:wasmimport mpi MPI_Register_datarep_c
func MPI_Register_datarep_c(datarep *byte, read_conversion_fn uintptr, write_conversion_fn uintptr, dtype_file_extent_fn uintptr, extra_state unsafe.Pointer) int32

//go:wasmimport mpi MPI_Remove_error_class
//go:noescape
func MPI_Remove_error_class(errorclass int32) int32

//go:wasmimport mpi MPI_Remove_error_code
//go:noescape
func MPI_Remove_error_code(errorcode int32) int32

//go:wasmimport mpi MPI_Remove_error_string
//go:noescape
func MPI_Remove_error_string(errorcode int32) int32

//go:wasmimport mpi MPI_Request_free
//go:noescape
func MPI_Request_free(request *MPI_Request) int32

//go:wasmimport mpi MPI_Request_fromint
//go:noescape
func MPI_Request_fromint(request int32) MPI_Request

//go:wasmimport mpi MPI_Request_get_status
//go:noescape
func MPI_Request_get_status(request MPI_Request, flag *int32, status *MPI_Status) int32

//go:wasmimport mpi MPI_Request_get_status_all
//go:noescape
func MPI_Request_get_status_all(count int32, array_of_requests *MPI_Request, flag *int32, array_of_statuses *MPI_Status) int32

//go:wasmimport mpi MPI_Request_get_status_any
//go:noescape
func MPI_Request_get_status_any(count int32, array_of_requests *MPI_Request, index *int32, flag *int32, status *MPI_Status) int32

//go:wasmimport mpi MPI_Request_get_status_some
//go:noescape
func MPI_Request_get_status_some(incount int32, array_of_requests *MPI_Request, outcount *int32, array_of_indices *int32, array_of_statuses *MPI_Status) int32

//go:wasmimport mpi MPI_Request_toint
//go:noescape
func MPI_Request_toint(request MPI_Request) int32

//go:wasmimport mpi MPI_Rget
func MPI_Rget(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Rget_accumulate
func MPI_Rget_accumulate(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, result_addr unsafe.Pointer, result_count int32, result_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Rget_accumulate_c
func MPI_Rget_accumulate_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, result_addr unsafe.Pointer, result_count int64, result_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, op MPI_Op, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Rget_c
func MPI_Rget_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Rput
func MPI_Rput(origin_addr unsafe.Pointer, origin_count int32, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int32, target_datatype MPI_Datatype, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Rput_c
func MPI_Rput_c(origin_addr unsafe.Pointer, origin_count int64, origin_datatype MPI_Datatype, target_rank int32, target_disp int32, target_count int64, target_datatype MPI_Datatype, win MPI_Win, request *MPI_Request) int32

//go:wasmimport mpi MPI_Rsend
//go:noescape
func MPI_Rsend(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Rsend_c
//go:noescape
func MPI_Rsend_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Rsend_init
func MPI_Rsend_init(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Rsend_init_c
func MPI_Rsend_init_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Scan
//go:noescape
func MPI_Scan(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Scan_c
//go:noescape
func MPI_Scan_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Scan_init
func MPI_Scan_init(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int32, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Scan_init_c
func MPI_Scan_init_c(sendbuf unsafe.Pointer, recvbuf unsafe.Pointer, count int64, datatype MPI_Datatype, op MPI_Op, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Scatter
//go:noescape
func MPI_Scatter(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Scatter_c
//go:noescape
func MPI_Scatter_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Scatter_init
func MPI_Scatter_init(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Scatter_init_c
func MPI_Scatter_init_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Scatterv
//go:noescape
func MPI_Scatterv(sendbuf unsafe.Pointer, sendcounts *int32, displs *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Scatterv_c
//go:noescape
func MPI_Scatterv_c(sendbuf unsafe.Pointer, sendcounts *int64, displs *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Scatterv_init
func MPI_Scatterv_init(sendbuf unsafe.Pointer, sendcounts *int32, displs *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Scatterv_init_c
func MPI_Scatterv_init_c(sendbuf unsafe.Pointer, sendcounts *int64, displs *int32, sendtype MPI_Datatype, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, root int32, comm MPI_Comm, info MPI_Info, request *MPI_Request) int32

//go:wasmimport mpi MPI_Send
//go:noescape
func MPI_Send(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Send_c
//go:noescape
func MPI_Send_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Send_init
func MPI_Send_init(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Send_init_c
func MPI_Send_init_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Sendrecv
//go:noescape
func MPI_Sendrecv(sendbuf unsafe.Pointer, sendcount int32, sendtype MPI_Datatype, dest int32, sendtag int32, recvbuf unsafe.Pointer, recvcount int32, recvtype MPI_Datatype, source int32, recvtag int32, comm MPI_Comm, status *MPI_Status) int32

//go:wasmimport mpi MPI_Sendrecv_c
//go:noescape
func MPI_Sendrecv_c(sendbuf unsafe.Pointer, sendcount int64, sendtype MPI_Datatype, dest int32, sendtag int32, recvbuf unsafe.Pointer, recvcount int64, recvtype MPI_Datatype, source int32, recvtag int32, comm MPI_Comm, status *MPI_Status) int32

//go:wasmimport mpi MPI_Sendrecv_replace
//go:noescape
func MPI_Sendrecv_replace(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, sendtag int32, source int32, recvtag int32, comm MPI_Comm, status *MPI_Status) int32

//go:wasmimport mpi MPI_Sendrecv_replace_c
//go:noescape
func MPI_Sendrecv_replace_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, sendtag int32, source int32, recvtag int32, comm MPI_Comm, status *MPI_Status) int32

//go:wasmimport mpi MPI_Session_attach_buffer
func MPI_Session_attach_buffer(session MPI_Session, buffer unsafe.Pointer, size int32) int32

//go:wasmimport mpi MPI_Session_attach_buffer_c
func MPI_Session_attach_buffer_c(session MPI_Session, buffer unsafe.Pointer, size int64) int32

//go:wasmimport mpi MPI_Session_call_errhandler
//go:noescape
func MPI_Session_call_errhandler(session MPI_Session, errorcode int32) int32

//go:wasmimport mpi MPI_Session_create_errhandler
//go:noescape
func MPI_Session_create_errhandler(session_errhandler_fn uintptr, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_Session_detach_buffer
func MPI_Session_detach_buffer(session MPI_Session, buffer_addr unsafe.Pointer, size *int32) int32

//go:wasmimport mpi MPI_Session_detach_buffer_c
func MPI_Session_detach_buffer_c(session MPI_Session, buffer_addr unsafe.Pointer, size *int64) int32

//go:wasmimport mpi MPI_Session_finalize
//go:noescape
func MPI_Session_finalize(session *MPI_Session) int32

//go:wasmimport mpi MPI_Session_flush_buffer
//go:noescape
func MPI_Session_flush_buffer(session MPI_Session) int32

//go:wasmimport mpi MPI_Session_fromint
//go:noescape
func MPI_Session_fromint(session int32) MPI_Session

//go:wasmimport mpi MPI_Session_get_errhandler
//go:noescape
func MPI_Session_get_errhandler(session MPI_Session, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_Session_get_info
//go:noescape
func MPI_Session_get_info(session MPI_Session, info_used *MPI_Info) int32

//go:wasmimport mpi MPI_Session_get_nth_pset
//go:noescape
func MPI_Session_get_nth_pset(session MPI_Session, info MPI_Info, n int32, pset_len *int32, pset_name *byte) int32

//go:wasmimport mpi MPI_Session_get_num_psets
//go:noescape
func MPI_Session_get_num_psets(session MPI_Session, info MPI_Info, npset_names *int32) int32

//go:wasmimport mpi MPI_Session_get_pset_info
//go:noescape
func MPI_Session_get_pset_info(session MPI_Session, pset_name *byte, info *MPI_Info) int32

//go:wasmimport mpi MPI_Session_iflush_buffer
func MPI_Session_iflush_buffer(session MPI_Session, request *MPI_Request) int32

//go:wasmimport mpi MPI_Session_init
//go:noescape
func MPI_Session_init(info MPI_Info, errhandler MPI_Errhandler, session *MPI_Session) int32

//go:wasmimport mpi MPI_Session_set_errhandler
//go:noescape
func MPI_Session_set_errhandler(session MPI_Session, errhandler MPI_Errhandler) int32

//go:wasmimport mpi MPI_Session_toint
//go:noescape
func MPI_Session_toint(session MPI_Session) int32

//go:wasmimport mpi MPI_Ssend
//go:noescape
func MPI_Ssend(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Ssend_c
//go:noescape
func MPI_Ssend_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Ssend_init
func MPI_Ssend_init(buf unsafe.Pointer, count int32, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Ssend_init_c
func MPI_Ssend_init_c(buf unsafe.Pointer, count int64, datatype MPI_Datatype, dest int32, tag int32, comm MPI_Comm, request *MPI_Request) int32

//go:wasmimport mpi MPI_Start
//go:noescape
func MPI_Start(request *MPI_Request) int32

//go:wasmimport mpi MPI_Startall
//go:noescape
func MPI_Startall(count int32, array_of_requests *MPI_Request) int32

//go:wasmimport mpi MPI_Status_get_error
//go:noescape
func MPI_Status_get_error(status *MPI_Status, error_ *int32) int32

//go:wasmimport mpi MPI_Status_get_source
//go:noescape
func MPI_Status_get_source(status *MPI_Status, source *int32) int32

//go:wasmimport mpi MPI_Status_get_tag
//go:noescape
func MPI_Status_get_tag(status *MPI_Status, tag *int32) int32

//go:wasmimport mpi MPI_Status_set_cancelled
//go:noescape
func MPI_Status_set_cancelled(status *MPI_Status, flag int32) int32

//go:wasmimport mpi MPI_Status_set_elements
//go:noescape
func MPI_Status_set_elements(status *MPI_Status, datatype MPI_Datatype, count int32) int32

//go:wasmimport mpi MPI_Status_set_elements_c
//go:noescape
func MPI_Status_set_elements_c(status *MPI_Status, datatype MPI_Datatype, count int64) int32

//go:wasmimport mpi MPI_Status_set_elements_x
//go:noescape
func MPI_Status_set_elements_x(status *MPI_Status, datatype MPI_Datatype, count int64) int32

//go:wasmimport mpi MPI_Status_set_error
//go:noescape
func MPI_Status_set_error(status *MPI_Status, error_ int32) int32

//go:wasmimport mpi MPI_Status_set_source
//go:noescape
func MPI_Status_set_source(status *MPI_Status, source int32) int32

//go:wasmimport mpi MPI_Status_set_tag
//go:noescape
func MPI_Status_set_tag(status *MPI_Status, tag int32) int32

//go:wasmimport mpi MPI_T_category_changed
//go:noescape
func MPI_T_category_changed(update_number *int32) int32

//go:wasmimport mpi MPI_T_category_get_categories
//go:noescape
func MPI_T_category_get_categories(cat_index int32, len int32, indices *int32) int32

//go:wasmimport mpi MPI_T_category_get_cvars
//go:noescape
func MPI_T_category_get_cvars(cat_index int32, len int32, indices *int32) int32

//go:wasmimport mpi MPI_T_category_get_events
//go:noescape
func MPI_T_category_get_events(cat_index int32, len int32, indices *int32) int32

//go:wasmimport mpi MPI_T_category_get_index
//go:noescape
func MPI_T_category_get_index(name *byte, cat_index *int32) int32

//go:wasmimport mpi MPI_T_category_get_info
//go:noescape
func MPI_T_category_get_info(cat_index int32, name *byte, name_len *int32, desc *byte, desc_len *int32, num_cvars *int32, num_pvars *int32, num_categories *int32) int32

//go:wasmimport mpi MPI_T_category_get_num
//go:noescape
func MPI_T_category_get_num(num_cat *int32) int32

//go:wasmimport mpi MPI_T_category_get_num_events
//go:noescape
func MPI_T_category_get_num_events(cat_index int32, num_events *int32) int32

//go:wasmimport mpi MPI_T_category_get_pvars
//go:noescape
func MPI_T_category_get_pvars(cat_index int32, len int32, indices *int32) int32

//go:wasmimport mpi MPI_T_cvar_get_index
//go:noescape
func MPI_T_cvar_get_index(name *byte, cvar_index *int32) int32

//go:wasmimport mpi MPI_T_cvar_get_info
//go:noescape
func MPI_T_cvar_get_info(cvar_index int32, name *byte, name_len *int32, verbosity *int32, datatype *MPI_Datatype, enumtype *MPI_T_enum, desc *byte, desc_len *int32, bind *int32, scope *int32) int32

//go:wasmimport mpi MPI_T_cvar_get_num
//go:noescape
func MPI_T_cvar_get_num(num_cvar *int32) int32

//go:wasmimport mpi MPI_T_cvar_handle_alloc
func MPI_T_cvar_handle_alloc(cvar_index int32, obj_handle unsafe.Pointer, handle *MPI_T_cvar_handle, count *int32) int32

//go:wasmimport mpi MPI_T_cvar_handle_free
//go:noescape
func MPI_T_cvar_handle_free(handle *MPI_T_cvar_handle) int32

//go:wasmimport mpi MPI_T_cvar_read
func MPI_T_cvar_read(handle MPI_T_cvar_handle, buf unsafe.Pointer) int32

//go:wasmimport mpi MPI_T_cvar_write
func MPI_T_cvar_write(handle MPI_T_cvar_handle, buf unsafe.Pointer) int32

//go:wasmimport mpi MPI_T_enum_get_info
//go:noescape
func MPI_T_enum_get_info(enumtype MPI_T_enum, num *int32, name *byte, name_len *int32) int32

//go:wasmimport mpi MPI_T_enum_get_item
//go:noescape
func MPI_T_enum_get_item(enumtype MPI_T_enum, indx int32, value *int32, name *byte, name_len *int32) int32

//go:wasmimport mpi MPI_T_event_callback_get_info
//go:noescape
func MPI_T_event_callback_get_info(event_registration MPI_T_event_registration, cb_safety MPI_T_cb_safety, info_used *MPI_Info) int32

//go:wasmimport mpi MPI_T_event_callback_set_info
//go:noescape
func MPI_T_event_callback_set_info(event_registration MPI_T_event_registration, cb_safety MPI_T_cb_safety, info MPI_Info) int32

//go:wasmimport mpi MPI_T_event_copy
func MPI_T_event_copy(event_instance MPI_T_event_instance, buffer unsafe.Pointer) int32

//go:wasmimport mpi MPI_T_event_get_index
//go:noescape
func MPI_T_event_get_index(name *byte, event_index *int32) int32

//go:wasmimport mpi MPI_T_event_get_info
//go:noescape
func MPI_T_event_get_info(event_index int32, name *byte, name_len *int32, verbosity *int32, array_of_datatypes *MPI_Datatype, array_of_displacements *int32, num_elements *int32, enumtype *MPI_T_enum, info *MPI_Info, desc *byte, desc_len *int32, bind *int32) int32

//go:wasmimport mpi MPI_T_event_get_num
//go:noescape
func MPI_T_event_get_num(num_events *int32) int32

//go:wasmimport mpi MPI_T_event_get_source
//go:noescape
func MPI_T_event_get_source(event_instance MPI_T_event_instance, source_index *int32) int32

//go:wasmimport mpi MPI_T_event_get_timestamp
//go:noescape
func MPI_T_event_get_timestamp(event_instance MPI_T_event_instance, event_timestamp *int64) int32

//go:wasmimport mpi MPI_T_event_handle_alloc
func MPI_T_event_handle_alloc(event_index int32, obj_handle unsafe.Pointer, info MPI_Info, event_registration *MPI_T_event_registration) int32

//go:wasmimport mpi MPI_T_event_handle_free
func MPI_T_event_handle_free(event_registration MPI_T_event_registration, user_data unsafe.Pointer, free_cb_function uintptr) int32

//go:wasmimport mpi MPI_T_event_handle_get_info
//go:noescape
func MPI_T_event_handle_get_info(event_registration MPI_T_event_registration, info_used *MPI_Info) int32

//go:wasmimport mpi MPI_T_event_handle_set_info
//go:noescape
func MPI_T_event_handle_set_info(event_registration MPI_T_event_registration, info MPI_Info) int32

//go:wasmimport mpi MPI_T_event_read
func MPI_T_event_read(event_instance MPI_T_event_instance, element_index int32, buffer unsafe.Pointer) int32

//go:wasmimport mpi MPI_T_event_register_callback
func MPI_T_event_register_callback(event_registration MPI_T_event_registration, cb_safety MPI_T_cb_safety, info MPI_Info, user_data unsafe.Pointer, event_cb_function uintptr) int32

//go:wasmimport mpi MPI_T_event_set_dropped_handler
//go:noescape
func MPI_T_event_set_dropped_handler(event_registration MPI_T_event_registration, dropped_cb_function uintptr) int32

//go:wasmimport mpi MPI_T_finalize
//go:noescape
func MPI_T_finalize() int32

//go:wasmimport mpi MPI_T_init_thread
//go:noescape
func MPI_T_init_thread(required int32, provided *int32) int32

//go:wasmimport mpi MPI_T_pvar_get_index
//go:noescape
func MPI_T_pvar_get_index(name *byte, var_class int32, pvar_index *int32) int32

//go:wasmimport mpi MPI_T_pvar_get_info
//go:noescape
func MPI_T_pvar_get_info(pvar_index int32, name *byte, name_len *int32, verbosity *int32, var_class *int32, datatype *MPI_Datatype, enumtype *MPI_T_enum, desc *byte, desc_len *int32, bind *int32, readonly *int32, continuous *int32, atomic *int32) int32

//go:wasmimport mpi MPI_T_pvar_get_num
//go:noescape
func MPI_T_pvar_get_num(num_pvar *int32) int32

//go:wasmimport mpi MPI_T_pvar_handle_alloc
func MPI_T_pvar_handle_alloc(session MPI_T_pvar_session, pvar_index int32, obj_handle unsafe.Pointer, handle *MPI_T_pvar_handle, count *int32) int32

//go:wasmimport mpi MPI_T_pvar_handle_free
//go:noescape
func MPI_T_pvar_handle_free(session MPI_T_pvar_session, handle *MPI_T_pvar_handle) int32

//go:wasmimport mpi MPI_T_pvar_read
func MPI_T_pvar_read(session MPI_T_pvar_session, handle MPI_T_pvar_handle, buf unsafe.Pointer) int32

//go:wasmimport mpi MPI_T_pvar_readreset
func MPI_T_pvar_readreset(session MPI_T_pvar_session, handle MPI_T_pvar_handle, buf unsafe.Pointer) int32

//go:wasmimport mpi MPI_T_pvar_reset
//go:noescape
func MPI_T_pvar_reset(session MPI_T_pvar_session, handle MPI_T_pvar_handle) int32

//go:wasmimport mpi MPI_T_pvar_session_create
//go:noescape
func MPI_T_pvar_session_create(session *MPI_T_pvar_session) int32

//go:wasmimport mpi MPI_T_pvar_session_free
//go:noescape
func MPI_T_pvar_session_free(session *MPI_T_pvar_session) int32

//go:wasmimport mpi MPI_T_pvar_start
//go:noescape
func MPI_T_pvar_start(session MPI_T_pvar_session, handle MPI_T_pvar_handle) int32

//go:wasmimport mpi MPI_T_pvar_stop
//go:noescape
func MPI_T_pvar_stop(session MPI_T_pvar_session, handle MPI_T_pvar_handle) int32

//go:wasmimport mpi MPI_T_pvar_write
func MPI_T_pvar_write(session MPI_T_pvar_session, handle MPI_T_pvar_handle, buf unsafe.Pointer) int32

//go:wasmimport mpi MPI_T_source_get_info
//go:noescape
func MPI_T_source_get_info(source_index int32, name *byte, name_len *int32, desc *byte, desc_len *int32, ordering *MPI_T_source_order, ticks_per_second *int64, max_ticks *int64, info *MPI_Info) int32

//go:wasmimport mpi MPI_T_source_get_num
//go:noescape
func MPI_T_source_get_num(num_sources *int32) int32

//go:wasmimport mpi MPI_T_source_get_timestamp
//go:noescape
func MPI_T_source_get_timestamp(source_index int32, timestamp *int64) int32

//go:wasmimport mpi MPI_Test
//go:noescape
func MPI_Test(request *MPI_Request, flag *int32, status *MPI_Status) int32

//go:wasmimport mpi MPI_Test_cancelled
//go:noescape
func MPI_Test_cancelled(status *MPI_Status, flag *int32) int32

//go:wasmimport mpi MPI_Testall
//go:noescape
func MPI_Testall(count int32, array_of_requests *MPI_Request, flag *int32, array_of_statuses *MPI_Status) int32

//go:wasmimport mpi MPI_Testany
//go:noescape
func MPI_Testany(count int32, array_of_requests *MPI_Request, index *int32, flag *int32, status *MPI_Status) int32

//go:wasmimport mpi MPI_Testsome
//go:noescape
func MPI_Testsome(incount int32, array_of_requests *MPI_Request, outcount *int32, array_of_indices *int32, array_of_statuses *MPI_Status) int32

//go:wasmimport mpi MPI_Topo_test
//go:noescape
func MPI_Topo_test(comm MPI_Comm, status *int32) int32

//go:wasmimport mpi MPI_Type_commit
//go:noescape
func MPI_Type_commit(datatype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_contiguous
//go:noescape
func MPI_Type_contiguous(count int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_contiguous_c
//go:noescape
func MPI_Type_contiguous_c(count int64, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_darray
//go:noescape
func MPI_Type_create_darray(size int32, rank int32, ndims int32, array_of_gsizes *int32, array_of_distribs *int32, array_of_dargs *int32, array_of_psizes *int32, order int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_darray_c
//go:noescape
func MPI_Type_create_darray_c(size int32, rank int32, ndims int32, array_of_gsizes *int64, array_of_distribs *int32, array_of_dargs *int32, array_of_psizes *int32, order int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_f90_complex
//go:noescape
func MPI_Type_create_f90_complex(p int32, r int32, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_f90_integer
//go:noescape
func MPI_Type_create_f90_integer(r int32, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_f90_real
//go:noescape
func MPI_Type_create_f90_real(p int32, r int32, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_hindexed
//go:noescape
func MPI_Type_create_hindexed(count int32, array_of_blocklengths *int32, array_of_displacements *int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_hindexed_block
//go:noescape
func MPI_Type_create_hindexed_block(count int32, blocklength int32, array_of_displacements *int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_hindexed_block_c
//go:noescape
func MPI_Type_create_hindexed_block_c(count int64, blocklength int64, array_of_displacements *int64, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_hindexed_c
//go:noescape
func MPI_Type_create_hindexed_c(count int64, array_of_blocklengths *int64, array_of_displacements *int64, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_hvector
//go:noescape
func MPI_Type_create_hvector(count int32, blocklength int32, stride int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_hvector_c
//go:noescape
func MPI_Type_create_hvector_c(count int64, blocklength int64, stride int64, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_indexed_block
//go:noescape
func MPI_Type_create_indexed_block(count int32, blocklength int32, array_of_displacements *int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_indexed_block_c
//go:noescape
func MPI_Type_create_indexed_block_c(count int64, blocklength int64, array_of_displacements *int64, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_keyval
func MPI_Type_create_keyval(type_copy_attr_fn uintptr, type_delete_attr_fn uintptr, type_keyval *int32, extra_state unsafe.Pointer) int32

//go:wasmimport mpi MPI_Type_create_resized
//go:noescape
func MPI_Type_create_resized(oldtype MPI_Datatype, lb int32, extent int32, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_resized_c
//go:noescape
func MPI_Type_create_resized_c(oldtype MPI_Datatype, lb int64, extent int64, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_struct
//go:noescape
func MPI_Type_create_struct(count int32, array_of_blocklengths *int32, array_of_displacements *int32, array_of_types *MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_struct_c
//go:noescape
func MPI_Type_create_struct_c(count int64, array_of_blocklengths *int64, array_of_displacements *int64, array_of_types *MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_subarray
//go:noescape
func MPI_Type_create_subarray(ndims int32, array_of_sizes *int32, array_of_subsizes *int32, array_of_starts *int32, order int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_create_subarray_c
//go:noescape
func MPI_Type_create_subarray_c(ndims int32, array_of_sizes *int64, array_of_subsizes *int64, array_of_starts *int64, order int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_delete_attr
//go:noescape
func MPI_Type_delete_attr(datatype MPI_Datatype, type_keyval int32) int32

//go:wasmimport mpi MPI_Type_dup
//go:noescape
func MPI_Type_dup(oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_free
//go:noescape
func MPI_Type_free(datatype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_free_keyval
//go:noescape
func MPI_Type_free_keyval(type_keyval *int32) int32

//go:wasmimport mpi MPI_Type_fromint
//go:noescape
func MPI_Type_fromint(datatype int32) MPI_Datatype

//go:wasmimport mpi MPI_Type_get_attr
func MPI_Type_get_attr(datatype MPI_Datatype, type_keyval int32, attribute_val unsafe.Pointer, flag *int32) int32

//go:wasmimport mpi MPI_Type_get_contents
//go:noescape
func MPI_Type_get_contents(datatype MPI_Datatype, max_integers int32, max_addresses int32, max_datatypes int32, array_of_integers *int32, array_of_addresses *int32, array_of_datatypes *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_get_contents_c
//go:noescape
func MPI_Type_get_contents_c(datatype MPI_Datatype, max_integers int64, max_addresses int64, max_large_counts int64, max_datatypes int64, array_of_integers *int32, array_of_addresses *int32, array_of_large_counts *int64, array_of_datatypes *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_get_envelope
//go:noescape
func MPI_Type_get_envelope(datatype MPI_Datatype, num_integers *int32, num_addresses *int32, num_datatypes *int32, combiner *int32) int32

//go:wasmimport mpi MPI_Type_get_envelope_c
//go:noescape
func MPI_Type_get_envelope_c(datatype MPI_Datatype, num_integers *int64, num_addresses *int64, num_large_counts *int64, num_datatypes *int64, combiner *int32) int32

//go:wasmimport mpi MPI_Type_get_extent
//go:noescape
func MPI_Type_get_extent(datatype MPI_Datatype, lb *int32, extent *int32) int32

//go:wasmimport mpi MPI_Type_get_extent_c
//go:noescape
func MPI_Type_get_extent_c(datatype MPI_Datatype, lb *int64, extent *int64) int32

//go:wasmimport mpi MPI_Type_get_extent_x
//go:noescape
func MPI_Type_get_extent_x(datatype MPI_Datatype, lb *int64, extent *int64) int32

//go:wasmimport mpi MPI_Type_get_name
//go:noescape
func MPI_Type_get_name(datatype MPI_Datatype, type_name *byte, resultlen *int32) int32

//go:wasmimport mpi MPI_Type_get_true_extent
//go:noescape
func MPI_Type_get_true_extent(datatype MPI_Datatype, true_lb *int32, true_extent *int32) int32

//go:wasmimport mpi MPI_Type_get_true_extent_c
//go:noescape
func MPI_Type_get_true_extent_c(datatype MPI_Datatype, true_lb *int64, true_extent *int64) int32

//go:wasmimport mpi MPI_Type_get_true_extent_x
//go:noescape
func MPI_Type_get_true_extent_x(datatype MPI_Datatype, true_lb *int64, true_extent *int64) int32

//go:wasmimport mpi MPI_Type_get_value_index
//go:noescape
func MPI_Type_get_value_index(value_type MPI_Datatype, index_type MPI_Datatype, pair_type *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_indexed
//go:noescape
func MPI_Type_indexed(count int32, array_of_blocklengths *int32, array_of_displacements *int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_indexed_c
//go:noescape
func MPI_Type_indexed_c(count int64, array_of_blocklengths *int64, array_of_displacements *int64, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_match_size
//go:noescape
func MPI_Type_match_size(typeclass int32, size int32, datatype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_set_attr
func MPI_Type_set_attr(datatype MPI_Datatype, type_keyval int32, attribute_val unsafe.Pointer) int32

//go:wasmimport mpi MPI_Type_set_name
//go:noescape
func MPI_Type_set_name(datatype MPI_Datatype, type_name *byte) int32

//go:wasmimport mpi MPI_Type_size
//go:noescape
func MPI_Type_size(datatype MPI_Datatype, size *int32) int32

//go:wasmimport mpi MPI_Type_size_c
//go:noescape
func MPI_Type_size_c(datatype MPI_Datatype, size *int64) int32

//go:wasmimport mpi MPI_Type_size_x
//go:noescape
func MPI_Type_size_x(datatype MPI_Datatype, size *int64) int32

//go:wasmimport mpi MPI_Type_toint
//go:noescape
func MPI_Type_toint(datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_vector
//go:noescape
func MPI_Type_vector(count int32, blocklength int32, stride int32, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Type_vector_c
//go:noescape
func MPI_Type_vector_c(count int64, blocklength int64, stride int64, oldtype MPI_Datatype, newtype *MPI_Datatype) int32

//go:wasmimport mpi MPI_Unpack
func MPI_Unpack(inbuf unsafe.Pointer, insize int32, position *int32, outbuf unsafe.Pointer, outcount int32, datatype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Unpack_c
func MPI_Unpack_c(inbuf unsafe.Pointer, insize int64, position *int64, outbuf unsafe.Pointer, outcount int64, datatype MPI_Datatype, comm MPI_Comm) int32

//go:wasmimport mpi MPI_Unpack_external
func MPI_Unpack_external(datarep *byte, inbuf unsafe.Pointer, insize int32, position *int32, outbuf unsafe.Pointer, outcount int32, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_Unpack_external_c
func MPI_Unpack_external_c(datarep *byte, inbuf unsafe.Pointer, insize int64, position *int64, outbuf unsafe.Pointer, outcount int64, datatype MPI_Datatype) int32

//go:wasmimport mpi MPI_Unpublish_name
//go:noescape
func MPI_Unpublish_name(service_name *byte, info MPI_Info, port_name *byte) int32

//go:wasmimport mpi MPI_Wait
//go:noescape
func MPI_Wait(request *MPI_Request, status *MPI_Status) int32

//go:wasmimport mpi MPI_Waitall
//go:noescape
func MPI_Waitall(count int32, array_of_requests *MPI_Request, array_of_statuses *MPI_Status) int32

//go:wasmimport mpi MPI_Waitany
//go:noescape
func MPI_Waitany(count int32, array_of_requests *MPI_Request, index *int32, status *MPI_Status) int32

//go:wasmimport mpi MPI_Waitsome
//go:noescape
func MPI_Waitsome(incount int32, array_of_requests *MPI_Request, outcount *int32, array_of_indices *int32, array_of_statuses *MPI_Status) int32

//go:wasmimport mpi MPI_Win_allocate
func MPI_Win_allocate(size int32, disp_unit int32, info MPI_Info, comm MPI_Comm, baseptr unsafe.Pointer, win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_allocate_c
func MPI_Win_allocate_c(size int32, disp_unit int32, info MPI_Info, comm MPI_Comm, baseptr unsafe.Pointer, win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_allocate_shared
func MPI_Win_allocate_shared(size int32, disp_unit int32, info MPI_Info, comm MPI_Comm, baseptr unsafe.Pointer, win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_allocate_shared_c
func MPI_Win_allocate_shared_c(size int32, disp_unit int32, info MPI_Info, comm MPI_Comm, baseptr unsafe.Pointer, win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_attach
func MPI_Win_attach(win MPI_Win, base unsafe.Pointer, size int32) int32

//go:wasmimport mpi MPI_Win_call_errhandler
//go:noescape
func MPI_Win_call_errhandler(win MPI_Win, errorcode int32) int32

//go:wasmimport mpi MPI_Win_complete
//go:noescape
func MPI_Win_complete(win MPI_Win) int32

//go:wasmimport mpi MPI_Win_create
func MPI_Win_create(base unsafe.Pointer, size int32, disp_unit int32, info MPI_Info, comm MPI_Comm, win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_create_c
func MPI_Win_create_c(base unsafe.Pointer, size int32, disp_unit int32, info MPI_Info, comm MPI_Comm, win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_create_dynamic
func MPI_Win_create_dynamic(info MPI_Info, comm MPI_Comm, win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_create_errhandler
//go:noescape
func MPI_Win_create_errhandler(win_errhandler_fn uintptr, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_Win_create_keyval
func MPI_Win_create_keyval(win_copy_attr_fn uintptr, win_delete_attr_fn uintptr, win_keyval *int32, extra_state unsafe.Pointer) int32

//go:wasmimport mpi MPI_Win_delete_attr
//go:noescape
func MPI_Win_delete_attr(win MPI_Win, win_keyval int32) int32

//go:wasmimport mpi MPI_Win_detach
func MPI_Win_detach(win MPI_Win, base unsafe.Pointer) int32

//go:wasmimport mpi MPI_Win_fence
//go:noescape
func MPI_Win_fence(assert_ int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_flush
//go:noescape
func MPI_Win_flush(rank int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_flush_all
//go:noescape
func MPI_Win_flush_all(win MPI_Win) int32

//go:wasmimport mpi MPI_Win_flush_local
//go:noescape
func MPI_Win_flush_local(rank int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_flush_local_all
//go:noescape
func MPI_Win_flush_local_all(win MPI_Win) int32

//go:wasmimport mpi MPI_Win_free
func MPI_Win_free(win *MPI_Win) int32

//go:wasmimport mpi MPI_Win_free_keyval
//go:noescape
func MPI_Win_free_keyval(win_keyval *int32) int32

//go:wasmimport mpi MPI_Win_fromint
//go:noescape
func MPI_Win_fromint(win int32) MPI_Win

//go:wasmimport mpi MPI_Win_get_attr
func MPI_Win_get_attr(win MPI_Win, win_keyval int32, attribute_val unsafe.Pointer, flag *int32) int32

//go:wasmimport mpi MPI_Win_get_errhandler
//go:noescape
func MPI_Win_get_errhandler(win MPI_Win, errhandler *MPI_Errhandler) int32

//go:wasmimport mpi MPI_Win_get_group
func MPI_Win_get_group(win MPI_Win, group *MPI_Group) int32

//go:wasmimport mpi MPI_Win_get_info
func MPI_Win_get_info(win MPI_Win, info_used *MPI_Info) int32

//go:wasmimport mpi MPI_Win_get_name
//go:noescape
func MPI_Win_get_name(win MPI_Win, win_name *byte, resultlen *int32) int32

//go:wasmimport mpi MPI_Win_lock
//go:noescape
func MPI_Win_lock(lock_type int32, rank int32, assert_ int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_lock_all
//go:noescape
func MPI_Win_lock_all(assert_ int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_post
//go:noescape
func MPI_Win_post(group MPI_Group, assert_ int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_set_attr
func MPI_Win_set_attr(win MPI_Win, win_keyval int32, attribute_val unsafe.Pointer) int32

//go:wasmimport mpi MPI_Win_set_errhandler
//go:noescape
func MPI_Win_set_errhandler(win MPI_Win, errhandler MPI_Errhandler) int32

//go:wasmimport mpi MPI_Win_set_info
func MPI_Win_set_info(win MPI_Win, info MPI_Info) int32

//go:wasmimport mpi MPI_Win_set_name
//go:noescape
func MPI_Win_set_name(win MPI_Win, win_name *byte) int32

//go:wasmimport mpi MPI_Win_shared_query
func MPI_Win_shared_query(win MPI_Win, rank int32, size *int32, disp_unit *int32, baseptr unsafe.Pointer) int32

//go:wasmimport mpi MPI_Win_shared_query_c
func MPI_Win_shared_query_c(win MPI_Win, rank int32, size *int32, disp_unit *int32, baseptr unsafe.Pointer) int32

//go:wasmimport mpi MPI_Win_start
//go:noescape
func MPI_Win_start(group MPI_Group, assert_ int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_sync
//go:noescape
func MPI_Win_sync(win MPI_Win) int32

//go:wasmimport mpi MPI_Win_test
//go:noescape
func MPI_Win_test(win MPI_Win, flag *int32) int32

//go:wasmimport mpi MPI_Win_toint
//go:noescape
func MPI_Win_toint(win MPI_Win) int32

//go:wasmimport mpi MPI_Win_unlock
//go:noescape
func MPI_Win_unlock(rank int32, win MPI_Win) int32

//go:wasmimport mpi MPI_Win_unlock_all
//go:noescape
func MPI_Win_unlock_all(win MPI_Win) int32

//go:wasmimport mpi MPI_Win_wait
//go:noescape
func MPI_Win_wait(win MPI_Win) int32

//go:wasmimport mpi MPI_Wtick
//go:noescape
func MPI_Wtick() float64

//go:wasmimport mpi MPI_Wtime
//go:noescape
func MPI_Wtime() float64
