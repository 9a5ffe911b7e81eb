# Which numerals a Korean counter takes. A word that is not listed takes Sino-Korean ones.

native: >-
  개 명 마리 살 시 시간 가지 번째 사람 잔 병 그릇 접시 공기 컵 켤레 벌 채 척 그루 송이 자루 다발 묶음 상자 박스 봉지 봉 봉투
  통 캔 팩 조각 토막 덩이 덩어리 알 톨 포기 모 줄 칸 곳 군데 달 해 배 바퀴 걸음 발짝 발자국 뼘 마디 곡 끼 모금 방울 숟가락
  숟갈 스푼 큰술 작은술 젓가락 줌 움큼 꼬집 판 쌍 짝 자리 자릿수 글자 단어 낱말 문장 문제 문항 과목 종류 차례 건 골 표 발
  개비 개피 갑 보루 가닥 겹 땀 타래 필 폭 가구 가족 식구 나라 갈래 가마 가마니 포대 바구니 광주리 꾸러미 다스 두름 말 되
  근 돌 정거장 정류장 블록 경기 게임 작품 좌석 방 입 바늘 마지기 아름 줄기 닢 쪽지 계단 학급 모둠 자매 표차 골차 타 타차

# Words that begin like a native counter, and the Sino-Korean counters that mark a spelled-out number as one.
sino: >-
  개월 개국 개년 개소 개사 개교 개항 개조 개발 시즌 시기 시장 시대 시리즈 달러 배속 배수 배율 번지 번가 번길 번선 분기 분위
  단계 단원 단위 대대 대손 대조 장조 단조 부작 부터 자녀 년 년대 년도 년생 월 일 초 주 주일 주년 세 세기 원 엔 위안 유로
  파운드 센트 층 호 호선 호실 회 차 위 등 등급 급 학년 학기 교시 인분 인 박 도 퍼센트 프로 쪽 페이지 절 항 조 평 승 패 종 면 반
  미터 센티미터 밀리미터 킬로미터 센티 밀리 킬로 그램 킬로그램 밀리그램 톤 리터 밀리리터 제곱미터 칼로리 마일 인치 피트
  이닝 전

# Counters that go both ways. `native` and `sino` give the words that settle it, just before the number or just after
# the counter. Where none does, the `usual` reading is taken, and flagged unless the counter is `sure`.
two_way:
  번:
    usual: sino
    sino:
      before: 정답 답 번호 문제 문항 기호 보기 선택지 등번호 교향곡 협주곡 소나타 내선 채널 버스 출구
      after: >-
        버스 출구 출입구 문제 문항 선수 타자 국도 도로 고속도로 방 채널 게이트 창구 트랙 테이블 좌석 자리 손님 고객 환자 후보
        학생 보기 선택지 항목 그림 문장 노선 승강장 플랫폼 레인 홀 염색체 교실 줄 칸 버튼 유형 교향곡 부터 까지 으로 입니다 이다 이에요 이요 과
    native:
      before: 하루 일주일 달 년 주 해 매일 매주 매달 매년 총 모두 무려 딱 단 약 최소 최대 적어도 벌써 겨우 연속 이상 정확히
      after: 씩 이나 이상 이하 정도 쯤 째 만에 반복 더 넘게 연속 가량 밖에 다 의 이라도
  대:
    usual: native
    sino:
      before: 세계 한국 국내 역대 조선
      after: >-
        째 초반 중반 후반 남성 여성 남자 여자 청년 청소년 직장인 대통령 국회 총선 대선 왕 임금 회장 요소 원칙 의무 보험 강 명절
        문명 영양소 독자 기업 도시 성인 과제
    native:
      before: >-
        차 자동차 차량 버스 트럭 택시 자전거 오토바이 비행기 항공기 전투기 헬기 드론 기차 열차 전차 컴퓨터 노트북 피아노 기계
        냉장고 세탁기 에어컨 선풍기 텔레비전 TV PC 카메라 휴대폰 스마트폰 전화기 프린터 로봇 장비 엘리베이터 주사 담배 뺨
        소방차 승용차 구급차 화물차 경찰차 순찰차 전기차 승합차 굴착기 여객기 폭격기 무인기 단말기
      after: 씩 의 때리 때렸 맞았 맞고
  권:
    usual: native
    sino: {before: 시리즈 전집, after: 부터 까지 에서 에는}
    native: {before: 책 소설책 만화책 동화책 그림책 공책 노트 소설 도서 잡지 교재 시집 문제집 사전 총 모두 달 년, after: 씩 의 이나 이상 정도 째}
  장:
    usual: native
    sino: {before: 교과서 교재 책 복음 창세기 헌법, after: 부터 까지 에서 에는 참고 참조 내용 요약}
    native:
      before: 종이 사진 표 티켓 카드 우표 지폐 엽서 수건 그림 서류 입장권 색종이 용지 김 마스크 쿠폰 접시 CD 앨범 짜리 총 모두
      after: 씩 의 이나 이상 정도 짜리 만 주세요
  분:
    usual: sino
    sure: true
    sino: {before: 전반 후반 연장, after: 뒤 후 전 간 동안 만에 째 이내 거리 경 가량 대기}
    native:
      before: 손님 선생님 어르신 고객 어른 교수님 할머니 할아버지 내빈 위원 스님
      after: 께 이세요 이십니 이신 이시 모시 모셨 오셨 오십 오세 오시 계시 계세 계십 계셨
  편:
    usual: native
    sino: {before: 시편 시리즈 항공 속편, after: 부터 까지 보다 에서}
    native: {before: 영화 시 논문 소설 작품 드라마 글 영상 광고 연극 총 모두, after: 씩 의 이나 이상 정도}
  팀:
    usual: native
    sino: {before: 영업 개발 기획 수사 강력 인사 마케팅, after: 장 팀장 소속}
    native: {before: 총 모두 상위, after: 씩 으로 이 중}
  세트:
    usual: native
    sino: {after: 에서 부터 까지 경기 초반 중반 후반}
    native: {before: 총 모두 선물 회 번, after: 씩 의 이상 반복}
  문단:
    usual: sino
    sure: true
    native: {before: 총 모두 정확히 최소 최대, after: 으로 이상 이하 이내 짜리 씩}
  자: {usual: sino, sure: true, native: {after: 이내 이상 이하 씩 로}}
  점: {usual: sino, sure: true, native: {before: 작품 그림 유물 고기 회화 조각 도자기 의류}}
  단: {usual: sino, sure: true, native: {before: 파 대파 시금치 부추 열무 장작}}
  부: {usual: sino, sure: true, native: {before: 신문 서류 사본 등본 계약서 자료 이력서, after: 씩 복사 인쇄}}
  동: {usual: sino, sure: true, native: {before: 건물 주택 비닐하우스 창고}}
  수: {usual: sino, sure: true, native: {before: 시 시조 한시}}
  구: {usual: sino, sure: true, native: {before: 시신 시체 유해}}
