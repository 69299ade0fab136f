/** Each kernel's symbol in clang's AMD assembly, with `offset+size` for each parameter. */
export function kernelsOfAmdAssembly(assembly: string): Map<string, string> {
  const kernels = assembly
    .split(/amdhsa\.(?:kernels|target):/)[1]
    .split(/^ {2}- /m)
    .slice(1);
  return new Map(
    kernels.map((kernel) => {
      const parameters = kernel.matchAll(/\.offset: +(\d+)\s+\.size: +(\d+)\s+\.value_kind: +(?!hidden)\w/g);
      const symbol = /\.symbol: +(\w+)/.exec(kernel)![1];
      return [symbol, Array.from(parameters, ([, offset, size]) => `${offset}+${size}`).join(" ")];
    }),
  );
}
