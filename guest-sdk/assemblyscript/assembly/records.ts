// Arrays of structs.

import { numberType } from "./datatype";
import { OUTPUT } from "./error";
import * as raw from "./raw";

/** The fields of an `@unmanaged` class. They travel in the order given, without padding. */
export class Layout<T> {
  private offsets: i32[] = [];
  private types: raw.MPI_Datatype[] = [];
  private committed: raw.MPI_Datatype = raw.MPI_DATATYPE_NULL;

  /** Adds a number of type `F`, as in `field<f64>(offsetof<Particle>("mass"))`. */
  field<F>(offset: usize): Layout<T> {
    if (isManaged<T>()) ERROR("a record's class must be @unmanaged");
    if (this.committed != raw.MPI_DATATYPE_NULL) throw new Error("the layout is already in use");
    if (offset > offsetof<T>() || sizeof<F>() > offsetof<T>() - offset) {
      throw new RangeError("the field lies outside its class");
    }
    this.offsets.push(<i32>offset);
    this.types.push(numberType<F>());
    return this;
  }

  get datatype(): raw.MPI_Datatype {
    if (this.committed == raw.MPI_DATATYPE_NULL) this.commit();
    return this.committed;
  }

  private commit(): void {
    const count = this.types.length;
    const ones = new Int32Array(count).fill(1);
    raw.MPI_Type_create_struct(count, ones.dataStart, this.offsets.dataStart, this.types.dataStart, OUTPUT);
    const sized = memory.data(4, 4);
    raw.MPI_Type_create_resized(load<i32>(OUTPUT), 0, strideOf<T>(), sized);
    raw.MPI_Type_free(OUTPUT);
    raw.MPI_Type_commit(sized);
    this.committed = load<i32>(sized);
  }
}

/** Every record starts at a multiple of 8, which suits any number. */
function strideOf<T>(): i32 {
  return (<i32>offsetof<T>() + 7) & ~7;
}

/** An array of zeroed records, which any call takes in place of a typed array. */
export class Records<T> {
  private readonly bytes: Uint8Array;

  constructor(
    private readonly layout: Layout<T>,
    readonly length: i32,
  ) {
    const size = <i64>length * strideOf<T>();
    if (length < 0 || size > i32.MAX_VALUE) throw new RangeError("invalid length");
    this.bytes = new Uint8Array(<i32>size);
  }

  /** A pointer into the array, which is valid for as long as the array is alive. */
  at(index: i32): T {
    if (<u32>index >= <u32>this.length) throw new RangeError("index out of range");
    return changetype<T>(this.dataStart + <usize>(index * strideOf<T>()));
  }

  get dataStart(): usize {
    return this.bytes.dataStart;
  }

  get datatype(): raw.MPI_Datatype {
    return this.layout.datatype;
  }
}
