#pragma once

__device__ float hungry(float number);
