// ROCm's buffered printf. The buffer opens with two words: how many bytes are taken, and how many there are. A record
// is a word with its size, then the format, then 8 bytes for each number. Strings are copied in, padded to 8 bytes.

namespace __hiplet {
// Only measures while it has nowhere to write.
struct print_record {
  char* start;
  unsigned size;

  void add_number(unsigned long value) {
    if (start) {
      *(unsigned*)(start + size) = value;
      *(unsigned*)(start + size + 4) = value >> 32;
    }
    size += 8;
  }

  void add_text(const char* text, unsigned limit = ~0u) {
    bool has_ended = false;
#pragma unroll 1
    for (unsigned i = 0; !has_ended || i % 8 != 0; i++, size++) {
      char letter = has_ended || i == limit ? 0 : text[i];
      has_ended = letter == 0;
      if (start) start[size] = letter;
    }
  }
};

// Runs `fill` once to learn the size, and again to write. Returns false if the buffer is full.
template <class Fill> bool append_record(char* buffer, bool is_error, Fill fill) {
  unsigned* header = (unsigned*)buffer;
  print_record record = {nullptr, 4};
#pragma unroll 1
  while (true) {
    fill(record);
    if (record.start) return true;
    unsigned taken = 0;
    for (unsigned expected = 1; taken != expected;) {
      if (8 + taken + record.size > header[1]) return false;
      expected = taken;
      taken = atomicCAS(header, expected, expected + record.size);
    }
    *(unsigned*)(buffer + 8 + taken) = record.size << 2 | is_error;
    record = {buffer + 8 + taken, 4};
  }
}

// Each argument lies at its natural alignment, and only the format says how wide it is.
int print(char* buffer, const char* format, const char* arguments) {
  return append_record(buffer, false, [=](print_record& record) {
    record.add_text(format);
    // The size of an integer in the present directive, or 0 in plain text.
    unsigned size = 0, used = 0, precision = ~0u;
    for (const char* at = format; char letter = *at; at++) {
      char lower = letter | 32;
      bool is_integer =
          lower == 'x' || letter == 'd' || letter == 'i' || letter == 'o' || letter == 'u' || letter == 'c';
      bool is_wide = lower == 'a' || (lower >= 'e' && lower <= 'g') || letter == 'p' || letter == 's';
      if (letter == '%') size = size ? 0 : 4, precision = ~0u;
      else if (size == 0) continue;
      else if (letter == '.') precision = 0;
      else if (letter >= '0' && letter <= '9') precision = precision == ~0u ? precision : 10 * precision + letter - '0';
      else if (letter == 'l' || letter == 'j' || letter == 'z' || letter == 't') size = 8;
      else if (is_integer || is_wide || letter == '*') {
        unsigned bytes = is_wide ? 8 : is_integer ? size : 4;
        used += used & (bytes - 1);
        unsigned long value =
            bytes == 8 ? *(const unsigned long*)(arguments + used) : *(const unsigned*)(arguments + used);
        used += bytes;
        if (letter == 's') record.add_text(value ? (const char*)value : "(null)", precision);
        else record.add_number(value);
        if (letter != '*') size = 0;
        else if (precision == 0) precision = value;
      }
    }
  }) - 1;
}

void print_assertion(char* buffer, const char* expression, const char* file, unsigned line, const char* function) {
  append_record(buffer, true, [=](print_record& record) {
    record.add_text("%s:%u: %s: Device-side assertion `%s' failed.\n");
    record.add_text(file);
    record.add_number(line);
    record.add_text(function);
    record.add_text(expression);
  });
}
}
