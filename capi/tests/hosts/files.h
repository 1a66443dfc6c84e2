/* Reads files, for the C hosts. */
#include <libspvet.h>

#include "../modules.h"

/* Its bytes last until the program ends. */
static spvet_file read_file(const char* path) {
  static uint32_t memory[1 << 16], *unused = memory;
  FILE* stream = fopen(path, "rb");
  CHECK(stream);
  const spvet_file file = {path, unused, fread(unused, 1, (memory + WORDS(memory) - unused) * sizeof *memory, stream)};
  CHECK(feof(stream));
  fclose(stream);
  unused += (file.size + 3) / 4;
  return file;
}
