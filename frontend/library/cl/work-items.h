// OpenCL C's names for where a work-item is, and its barriers. A launch has three dimensions and no offset.

typedef unsigned char uchar;
typedef unsigned cl_mem_fence_flags;

enum { CLK_LOCAL_MEM_FENCE = 1, CLK_GLOBAL_MEM_FENCE = 2 };

#define BY_DIMENSION(name, variable, beyond)                                                                           \
  size_t name(uint dimension) {                                                                                        \
    return dimension == 0 ? variable.x : dimension == 1 ? variable.y : dimension == 2 ? variable.z : beyond;           \
  }

BY_DIMENSION(get_local_id, threadIdx, 0)
BY_DIMENSION(get_group_id, blockIdx, 0)
BY_DIMENSION(get_local_size, blockDim, 1)
BY_DIMENSION(get_num_groups, gridDim, 1)

size_t get_enqueued_local_size(uint dimension) { return get_local_size(dimension); }
size_t get_global_size(uint dimension) { return get_num_groups(dimension) * get_local_size(dimension); }
size_t get_global_offset(uint dimension) { return 0; }
size_t get_global_id(uint dimension) {
  return get_group_id(dimension) * get_local_size(dimension) + get_local_id(dimension);
}
size_t get_local_linear_id() { return __hiplet::rank_in_block(); }
size_t get_global_linear_id() {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

uint get_work_dim() __attribute__((unavailable("a launch does not record how many dimensions it was given")));

void barrier(cl_mem_fence_flags) { __syncthreads(); }
void work_group_barrier(cl_mem_fence_flags) { __syncthreads(); }

void mem_fence(cl_mem_fence_flags flags) {
  if (flags & CLK_GLOBAL_MEM_FENCE) __threadfence();
  else __threadfence_block();
}
void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
