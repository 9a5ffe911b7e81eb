# Readings that take the place of the built-in Korean ones, as `written: spoken`. Raise `version` with any change.
version: "1"
readings:
  # An IFEval reply must have these marks, so a listener has to be told them.
  "******": 별표 여섯 개
  "***": 별표 세 개
  "<<": "이중 꺾쇠 열고 "
  ">>": " 이중 꺾쇠 닫고"
