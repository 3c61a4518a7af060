languages: [opencl, cuda]
own_launch: true
headers: [body.h]
defines: {DRAG: 0.5f}
cases:
  - {name: few, marks: 4, params: {file: data/few.csv, step: 0.25}}
timed: {marks: 4, gpu: {file: data/few.csv, step: 2, copies: 4000}, cpu: {file: data/few.csv, step: 2, copies: 100}}
performance: {marks: 8, basis: forecast, full_marks_at: 1.01}
