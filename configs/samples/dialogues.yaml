# Model-written dialogues. `kspeech build --bench kmmau` renders them when no corpus is named.
#
# They are as short as the tasks allow: two speakers have four lines each, each dialogue repeats one noun,
# and several lines hold four nouns.

- name: shopping
  topic: {ko: 장보기, en: shopping}
  lines:
    - {speaker: female 1, ko: 가방에 우산과 지갑과 안경을 넣었어요., en: "My bag holds an umbrella, a wallet and keys."}
    - {speaker: male 1, ko: "우산은 왜 챙겼어요?", en: "Why did you pack an umbrella?"}
    - {speaker: female 1, ko: 저녁에 비가 온다고 했어요., en: It should rain this evening.}
    - {speaker: male 1, ko: 제 우산은 회사에 있어요., en: My umbrella is at the office.}
    - {speaker: female 1, ko: 그럼 이 우산을 같이 써요., en: Then we can share this umbrella.}
    - {speaker: male 1, ko: 시장에서 사과와 감자와 우유를 삽시다., en: "The market has apples, milk and bread."}
    - {speaker: female 1, ko: 거기에서 우산도 팔아요., en: You can buy an umbrella there.}
    - {speaker: male 1, ko: 점심에는 식당에서 국수와 만두를 먹어요., en: The restaurant has noodles and soup for lunch.}
- name: station
  topic: {ko: 기차 여행, en: a train journey}
  lines:
    - {speaker: female 2, ko: "기차는 언제 출발해요?", en: "When does the train leave?"}
    - {speaker: male 2, ko: 기차가 곧 들어올 거예요., en: The train will be here soon.}
    - {speaker: female 2, ko: 가게에서 커피와 과자와 신문을 샀어요., en: "I got coffee, cookies and a newspaper at the shop."}
    - {speaker: male 2, ko: 기차에서 창문으로 바다와 마을이 보여요., en: The train passes a village and a beach.}
    - {speaker: female 2, ko: 저는 기차를 정말 좋아해요., en: I really love this train.}
    - {speaker: male 2, ko: 기차가 벌써 도착했네요., en: Our train has just arrived.}
