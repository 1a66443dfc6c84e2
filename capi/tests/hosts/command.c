/* A small `spvet` on libspvet, to compare with the real one. It takes files, --pipeline, --requirements and
 * --NAME=VALUE. */
#include <string.h>

#include "files.h"

static spvet_format format_named(const char* name) {
  const char* const names[] = {"human", "short", "json", "sarif", "github", "profile"};
  spvet_format format = SPVET_FORMAT_HUMAN;
  while (strcmp(names[format], name) != 0) CHECK(++format <= SPVET_FORMAT_PROFILE);
  return format;
}

int main(int argc, char** argv) {
  spvet_checker* checker = spvet_checker_create();
  spvet_format format = SPVET_FORMAT_HUMAN;
  spvet_file files[16];
  size_t count = 0;
  bool is_pipeline = false;
  CHECK(argc <= 16);
  for (int i = 1; i < argc; i++) {
    const char *flag = strtok(argv[i], "="), *value = strtok(NULL, "");
    if (flag[0] != '-') {
      files[count++] = read_file(flag);
    } else if (!strcmp(flag, "--format")) {
      format = format_named(value);
    } else if (!strcmp(flag, "--pipeline")) {
      is_pipeline = true;
    } else if (!strcmp(flag, "--requirements")) {
      CHECK(spvet_checker_list_requirements(checker) == SPVET_OK);
    } else if (!strcmp(flag, "--device")) {
      const spvet_file device = read_file(value);
      CHECK(spvet_checker_add_device(checker, &device, 1, NULL) == SPVET_OK);
    } else {
      CHECK(spvet_checker_set(checker, flag + 2, value) == SPVET_OK);
    }
  }

  spvet_report* report;
  const spvet_status status = is_pipeline ? spvet_check_pipeline(checker, files, count, NULL, 0, &report)
                                          : spvet_check_files(checker, files, count, &report);
  CHECK(status >= 0);
  fputs(spvet_report_render(report, format), stdout);
  spvet_report_destroy(report);
  spvet_checker_destroy(checker);
  return status;
}
