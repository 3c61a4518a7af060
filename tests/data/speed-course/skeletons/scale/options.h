#define PAGEABLE
