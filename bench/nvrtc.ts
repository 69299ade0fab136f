/** NVIDIA's run-time compiler, in this process. */
import koffi from "koffi";

/** Returns a function from source to PTX. */
export function loadNvrtc(libraryPath: string): (source: string, options: string[]) => string {
  const library = koffi.load(libraryPath);
  const create = library.func("int nvrtcCreateProgram(_Out_ void **, const char *, const char *, int, void *, void *)");
  const compile = library.func("int nvrtcCompileProgram(void *, int, const char **)");
  const destroy = library.func("int nvrtcDestroyProgram(_Inout_ void **)");
  const reader = (what: string): ((program: unknown) => string) => {
    const getSize = library.func(`int nvrtcGet${what}Size(void *, _Out_ size_t *)`);
    const getText = library.func(`int nvrtcGet${what}(void *, _Out_ uint8_t *)`);
    return (program) => {
      const size = [0];
      getSize(program, size);
      const text = Buffer.alloc(Number(size[0]));
      getText(program, text);
      return text.toString("utf8", 0, text.length - 1);
    };
  };
  const [readPtx, readLog] = [reader("PTX"), reader("ProgramLog")];

  return (source, options) => {
    const handle = [null];
    if (create(handle, source, "kernel.cu", 0, null, null) !== 0) throw new Error("nvrtcCreateProgram failed");
    try {
      if (compile(handle[0], options.length, options) !== 0) throw new Error(`NVRTC: ${readLog(handle[0])}`);
      return readPtx(handle[0]);
    } finally {
      destroy(handle);
    }
  };
}
