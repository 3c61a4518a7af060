typedef struct {
    char is_fixed;
    float position[2];
    short id;
    float speed;
} Body;

typedef struct {
    int count;
    float step;
} Settings;
