// The device's heap, which lies in the code object itself and so needs nothing from the runtime. Blocks have sizes that
// are powers of two, and a freed one waits on the list for its size.

namespace __hiplet {
// The unit in which the heap is measured. Each block opens with one.
struct alignas(16) heap_header {
  unsigned order;
  // One more than the index of the next free block, or 0.
  unsigned next;
};

constexpr unsigned heap_orders = 20;
constexpr unsigned heap_units = 1 << (heap_orders - 1);

// A list's low half is as `next`. Its high half counts changes, so that a block that left and came back is noticed.
unsigned long long relink(unsigned long long list, unsigned first) { return ((list >> 32) + 1) << 32 | first; }

// Frees a block, or if there is none allocates one. Both are one function so that they are linked with one heap.
void* use_heap(char* freed, unsigned long size) {
  static heap_header units[heap_units];
  static unsigned long long lists[heap_orders];
  static unsigned units_taken;

  if (freed) {
    heap_header* block = (heap_header*)freed - 1;
    unsigned long long* list = lists + block->order;
    for (unsigned long long seen = 0, expected = 1; seen != expected;) {
      expected = seen;
      block->next = expected;
      __threadfence();
      seen = atomicCAS(list, expected, relink(expected, block - units + 1));
    }
    return nullptr;
  }

  if (size > (heap_units - 1) * sizeof(heap_header)) return nullptr;
  unsigned order = 32 - __clz((size + sizeof(heap_header) - 1) / sizeof(heap_header));
  for (unsigned long long seen = atomicAdd(lists + order, 0ull); unsigned first = seen;) {
    unsigned long long expected = seen;
    __threadfence();
    seen = atomicCAS(lists + order, expected, relink(expected, ((volatile heap_header*)units)[first - 1].next));
    if (seen == expected) return units + first;
  }
  unsigned start = 0;
  for (unsigned expected = 1; start != expected;) {
    if (start + (1u << order) > heap_units) return nullptr;
    expected = start;
    start = atomicCAS(&units_taken, expected, expected + (1u << order));
  }
  units[start].order = order;
  return units + start + 1;
}
}
