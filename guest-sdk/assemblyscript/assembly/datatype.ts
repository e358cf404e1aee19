// Describes numbers and buffers to MPI.

import * as raw from "./raw";

export function numberType<T>(): raw.MPI_Datatype {
  if (isFloat<T>()) return sizeof<T>() == 4 ? raw.MPI_FLOAT : raw.MPI_DOUBLE;
  if (!isInteger<T>()) ERROR("only numbers can travel in an MPI message");
  if (sizeof<T>() == 1) return isSigned<T>() ? raw.MPI_INT8_T : raw.MPI_UINT8_T;
  if (sizeof<T>() == 2) return isSigned<T>() ? raw.MPI_INT16_T : raw.MPI_UINT16_T;
  if (sizeof<T>() == 4) return isSigned<T>() ? raw.MPI_INT32_T : raw.MPI_UINT32_T;
  return isSigned<T>() ? raw.MPI_INT64_T : raw.MPI_UINT64_T;
}

/** An `Array` is refused, since its elements move when it grows. */
export function elementType<B>(buffer: B): raw.MPI_Datatype {
  if (buffer instanceof ArrayBufferView) {
    return numberType<valueof<B>>();
  } else if (isDefined(buffer.datatype)) {
    return buffer.datatype;
  } else {
    ERROR("an MPI buffer is a typed array, such as Float64Array, or Records");
    return raw.MPI_DATATYPE_NULL;
  }
}
