user: main.cpp
	$(CXX) -std=c++17 $(shell pkg-config --cflags lanewise) $< -o $@ $(LDFLAGS) \
		$(shell pkg-config --libs lanewise)
