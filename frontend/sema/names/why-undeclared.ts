/** The likely cause of a name that nothing declares. The host's headers are not read, so their names are listed here. */

const HOST_LIBRARY = new Set(
  `rand srand drand48 exit getenv system qsort atoi atof strtol strtod calloc realloc gettimeofday usleep
  fprintf sprintf snprintf scanf sscanf puts putchar perror fopen fclose fread fwrite fflush stdout stderr
  strlen strcmp strncmp strcpy strncpy strcat strchr strstr memcmp memmove cout cerr cin endl sort`.split(/\s+/),
);
const WITHOUT_MASK = /^__(shfl(_up|_down|_xor)?|ballot|any|all)$/;

export function whyUndeclared(name: string, skippedHeaders: readonly string[]): string | undefined {
  if (HOST_LIBRARY.has(name)) return `'${name}' belongs to the host's library, which device code cannot use`;
  if (WITHOUT_MASK.test(name)) return `since sm_70, CUDA has only '${name}_sync', which takes a mask of lanes first`;
  if (skippedHeaders.length === 0) return undefined;
  return `these headers were not found, and were skipped: ${skippedHeaders.join(", ")}; -I says where to look`;
}
