// HIP's bit fields. Offsets and widths wrap at the size of the word.

#define BIT_FIELDS(bits, Word)                                                                                         \
  Word __bitextract_u##bits(Word word, unsigned offset, unsigned width) {                                              \
    return word >> offset % bits & ((Word(1) << width % bits) - 1);                                                    \
  }                                                                                                                    \
  Word __bitinsert_u##bits(Word word, Word field, unsigned offset, unsigned width) {                                   \
    Word mask = ((Word(1) << width % bits) - 1) << offset % bits;                                                      \
    return (word & ~mask) | (field << offset % bits & mask);                                                           \
  }

BIT_FIELDS(32, uint32_t)
BIT_FIELDS(64, uint64_t)
