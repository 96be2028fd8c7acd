// The NVTX ranges, as a profiler receives them. This file attaches itself as one.
#include <nvtx3/nvToolsExt.h>

#include <string>
#include <vector>

#include "guarantees/each_operation.hpp"

BOOST_AUTO_TEST_SUITE(profiler)

using namespace guarantees;

namespace {

struct recording {
  std::vector<std::string> names;
  int depth = 0;
};

thread_local recording* active = nullptr;
char own_domain = 0;  // Its address is the handle.

bool is_recorded(nvtxDomainHandle_t domain) {
  return active != nullptr && static_cast<void*>(domain) == &own_domain;
}

nvtxDomainHandle_t create_domain(const char* name) {
  return std::string(name) == "lanewise" ? reinterpret_cast<nvtxDomainHandle_t>(&own_domain)
                                         : nullptr;
}

int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* range) {
  if (is_recorded(domain)) {
    active->names.emplace_back(range->message.ascii);
    ++active->depth;
  }
  return 0;
}

int pop(nvtxDomainHandle_t domain) {
  if (is_recorded(domain)) {
    --active->depth;
  }
  return 0;
}

int attach(NvtxGetExportTableFunc_t export_table) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  static_cast<const NvtxExportTableCallbacks*>(export_table(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, &size);
  *table[NVTX_CBID_CORE2_DomainCreateA] = reinterpret_cast<NvtxFunctionPointer>(create_domain);
  *table[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
  *table[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
  return 1;
}

// NVTX looks here at its first call, which comes after this.
[[maybe_unused]] const auto attached = InitializeInjectionNvtx2_fnptr = attach;

/// The ranges that `work` opens. It must close them all.
template <class Work>
std::vector<std::string> ranges_of(Work work) {
  recording own;
  active = &own;
  work();
  active = nullptr;
  BOOST_TEST(own.depth == 0);
  return own.names;
}

}  // namespace

BOOST_AUTO_TEST_CASE(sees_every_operation) {
  for_each_operation([](const operation& each, const reference& plain) {
    operands on(plain.setting_for(1));
    BOOST_TEST((!ranges_of([&] { each.on_containers(on); }).empty() || each.has(launches_nothing)));
  });
}

BOOST_AUTO_TEST_CASE(sees_each_by_its_name_even_if_it_throws) {
  lanewise::device_array<int> numbers{1, 2, 3};
  const std::vector<std::string> names = ranges_of([&] {
    numbers.reverse_in_place();
    BOOST_TEST(numbers.argmin() == 2U);
    BOOST_CHECK_THROW(numbers.subspan(0, 2).copy_from(numbers), std::invalid_argument);
  });
  BOOST_TEST(names == (std::vector<std::string>{"reverse_in_place", "argmin", "copy_from"}));
}

BOOST_AUTO_TEST_SUITE_END()
