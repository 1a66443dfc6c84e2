/* Links libspvet.a beside other Rust libraries. A panic can still be caught in one that is sealed in the same way. */
#include <libspvet.h>

#include "../modules.h"

bool catches_a_panic(void);
bool sealed_catches_a_panic(void);

int main(void) {
  spvet_checker* checker = spvet_checker_create();
  CHECK(spvet_check_words(checker, NULL, valid, WORDS(valid), NULL) == SPVET_OK);
  CHECK(catches_a_panic() && sealed_catches_a_panic());
  spvet_checker_destroy(checker);
  return 0;
}
