# Readings that take the place of the built-in Korean ones, as `written: spoken`. Raise `version` with any change.
version: "1"
readings:
  P.P.S.: 피피에스
  P.S.: 피에스
  "******": 별표 여섯 개
  "***": 별표 세 개
