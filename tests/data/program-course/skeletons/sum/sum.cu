#include <cstdio>

int main()
{
    puts("Success");
}
