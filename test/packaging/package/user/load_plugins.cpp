// Loads the named libraries into one scope, in order, and then calls each.
#include <dlfcn.h>

#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
  std::vector<int (*)()> calls;
  for (int i = 1; i < argc; ++i) {
    void* const library = dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL);
    if (library == nullptr) {
      std::puts(dlerror());
      return 1;
    }
    calls.push_back(reinterpret_cast<int (*)()>(dlsym(library, "reverse_three")));
  }
  for (const auto call : calls) {
    if (const int status = call(); status != 0) {
      return status;
    }
  }
  return calls.empty() ? 1 : 0;
}
