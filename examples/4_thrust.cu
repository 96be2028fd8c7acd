// Beside Thrust: lanewise on Thrust's containers, and Thrust on lanewise's.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <lanewise/lanewise.hpp>
#include <lanewise/thrust.hpp>
#include <vector>

#include "print.hpp"

int main() try {
  lanewise::device_array<int> keys{2, 3, 1};

  // Keep your container and change one word, or take a view of it to have every operation.
  thrust::device_vector<int> vector(keys.begin(), keys.end());
  lanewise::reverse(vector.begin(), vector.end());
  print("reversed vector", lanewise::device_span<int>(vector).to_host());

  // Iterators carry no stream, so the policy names it. A table's iterators move whole rows,
  // though far more slowly than `sort_by` does in the next example.
  lanewise::soa_pair<int, char> rows({20, 30, 10}, {'b', 'c', 'a'});
  thrust::sort_by_key(lanewise::exec_policy(keys.stream()), keys.begin(), keys.end(), rows.begin());
  print("sorted numbers", rows.first().to_host());
  print("sorted letters", rows.second().to_host());
} catch (const std::exception& error) {
  return complain(error);
}
