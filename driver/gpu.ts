/** An NVIDIA GPU as a device that compiles and runs kernels. docs/running.md describes it. */
import { Device } from "../runtime/device.ts";
import { LaunchError } from "../runtime/errors.ts";
import { GpuBackend } from "../runtime/gpu/backend.ts";
import { GpuModule } from "../runtime/gpu/module.ts";
import { Program } from "../runtime/program.ts";
import { ARCHITECTURES, DEFAULT_ARCH } from "../targets/targets.ts";
import { type LoadOptions, ptxOf, withCompilation } from "./loadable.ts";

export class Gpu extends Device<GpuBackend> {
  readonly name: string;
  /** The newest chip that hiplet knows and whose PTX the card runs. */
  readonly arch: string;

  /** `index` counts the cards as CUDA does. `stackBytes` is each thread's room for recursion, 1,024 by default. */
  constructor({ index = 0, stackBytes }: { index?: number; stackBytes?: number } = {}) {
    super(new GpuBackend(index, stackBytes));
    const { name, capability } = this.backend;
    const arch = ARCHITECTURES.findLast((each) => Number(each.replace("sm_", "")) <= capability);
    if (!arch) {
      this.dispose();
      throw new LaunchError(`the ${name} is an sm_${capability}, and hiplet compiles for ${DEFAULT_ARCH} and later`);
    }
    this.name = name;
    this.arch = arch;
  }

  compile(source: string, options: LoadOptions = {}): Program {
    return withCompilation(source, { ...options, arch: options.arch ?? this.arch }, (compilation, given) => {
      const { code, ...signatures } = ptxOf(compilation, given);
      return new Program(this, new GpuModule(this.backend, code), signatures);
    });
  }
}
