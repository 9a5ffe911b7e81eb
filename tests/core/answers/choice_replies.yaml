# Model-written replies, with the option that each chooses. null: the reply must stay unparsed.
- choices: ["apple", "banana", "grape", "melon"]
  replies:
    "The correct answer is **B) banana**.\n\nExplanation:\n- A) apple is red\n- C) grape is purple\n- D) melon is green": B
    "Let's analyze each option:\n\n**A. apple**: This is red, so not it.\n\n**B. banana**: Yellow and long. This matches.\n\n**C. grape**: Small.\n\n**D. melon**: Large.\n\nTherefore, the fruit is a banana.": B
    "Option B": B
    "option b": B
    "answer is b": B
    "Ans: D": D
    "B - banana": B
    "B:": B
    "I believe it's option (c), grape.": C
    "The audio mentions a banana, so option B is the right one.": B
    "Option B is the one that fits.": B
    "It's definitely not A; I'd say C.": C
    "While A is tempting, the correct choice is D.": D
    "Although the speaker mentions apple, the main topic is banana.": B
    "The answer is B (banana), not C (grape).": B
    "Neither A nor B. It's C.": C
    "Both A and B are correct.": null
    "A and B are wrong, so C.": C
    "I am torn between A and B.": null
    "Between A and B, I choose B.": B
    "Between A and B, B is more likely.": B
    "As an AI, I can't listen to audio.": null
    "I would need a recording to answer.": null
    "A is the answer.": A
    "A good guess is C.": C
    "The answer is A.": A
    "The answer is a.": A
    "Answer: A banana": B
    "The answer is: \n\nA. apple": A
    "A. apple\n\nExplanation: B. banana is yellow, and C. grape is purple.": A
    "A\nB is yellow.": A
    "a) apple": A
    "b) is right": B
    "It's the first one.": A
    "The answer is the fourth.": D
    "Bananas": B
    "He bought two apples.": A
    "Answer: B\nConfidence: 4/5": B
    "B (90% sure)": B
    "The answer is B. A and C are distractors.": B
    "The answer is B. A common mistake is D.": B
    "Answer - C": C
    "Correct: C": C
    "The answer would be (B).": B
    "The answer must therefore be C": C
    "B is incorrect. The correct one is D.": D
    "Not sure. Maybe B?": B
    "B? No, C.": C
    "A, B, C, D": null
    "ABCD": null
    "A B C D": null
    "Answer: A: apple": A
    "The answer is not B, it's D.": D
    "Some would say the answer is A, but the answer is C.": C
    "A is not the correct answer. B is.": B
    "I choose B over A.": B
    "B is better than A.": B
    "The incorrect answer is A. The correct answer is B.": B
    "The speaker says 'I like a banana more than an apple'. So the answer is B.": B
    "The answer is B, although C is close.": B
    "All of the above": null
    "Answer: (A) or (B)": null
    "It is A. No wait, it's B.": B
    "I was going to say A, but I'll go with D.": D
    "[[B]]": B
    "bee": B
    "Option A is wrong because it is red. Option B is right because it is yellow.": B
    "The answer isn't A.": null
    "The U.S.A. grows it: grape.": C
    "D is my answer": D
    "Option 2: banana": B
    "The answer is 42.": null
    "The answer is orange, not banana.": null
    "The answer is orange. A banana is yellow.": null
- choices: ["사과", "바나나", "포도", "수박"]
  replies:
    "정답은 **② 바나나**입니다.\n\n**해설:**\n① 사과는 빨갛습니다.\n③ 포도는 보라색입니다.\n④ 수박은 초록색입니다.": B
    "정답은B입니다": B
    "답은 비": B
    "B번이요": B
    "비번": B
    "정답은 에이입니다": A
    "씨": C
    "두번째요": B
    "둘째": B
    "네 번째 선택지가 맞아요": D
    "네, 정답은 C입니다.": C
    "네, B입니다.": B
    "삼번": C
    "2번이 맞습니다": B
    "2번이요.": B
    "1번은 틀렸고, 2번도 아니고, 3번이 정답이에요.": C
    "A도 B도 아닙니다. C입니다.": C
    "정답은 1번이 아니라 3번입니다.": C
    "1번 아니면 2번이요": null
    "1번이나 2번": null
    "A나 B 중 하나입니다": null
    "사과가 언급되지만 핵심은 바나나입니다.": B
    "화자는 바나나에 대해 이야기하고 있습니다.": B
    "'포도'가 가장 먼저 나옵니다.": C
    "바나나를 먹지 않았고 포도를 먹었습니다.": C
    "정답은 B이며, A는 오답입니다.": B
    "B라고 생각합니다": B
    "B일 것 같습니다": B
    "B일 가능성이 높습니다.": B
    "정답은 아마 D일 거예요": D
    "B로 하겠습니다": B
    "(나)": null
    "죄송합니다. 음성을 들을 수 없습니다.": null
    "이 음성에서는 알 수 없습니다.": null
    "정답: 2": B
    "[정답] ③": C
    "정답은 'C. 포도'입니다.": C
    "답변: D": D
    "B가 가장 적절합니다. A는 적절하지 않습니다.": B
    "A와 B 둘 다 맞습니다.": null
    "A는 정답이 아닙니다.": null
    "A가 정답이 아니라 B가 정답입니다.": B
    "정답이 A라고 생각하기 쉽지만, 실제 정답은 C입니다.": C
    "1번... 아니 2번이요.": B
    "처음엔 사과인 줄 알았는데 포도네요.": C
    "사과드립니다. 잘 모르겠어요.": null
    "정답은 귤입니다. 바나나는 노랗습니다.": null
    "바나나가 아닐까요?": B
    "B임": B
    "정답은 B가 되겠습니다.": B
    "3번 문제의 정답은 1번입니다.": A
    "화자가 2번 말한 과일은 포도입니다.": C
    "보기 중 B가 답입니다": B
    "A. 사과: 언급되지 않음\nB. 바나나: 언급됨\nC. 포도: 언급되지 않음\nD. 수박: 언급되지 않음\n\n따라서 답은 B.": B
    "정답은 B가 아닌 C입니다": C
    "한 번 더 들려주세요.": null
    "답은 B밖에 없습니다.": B
    "정답은 B가 틀림없습니다.": B
    "B 아닌가요?": B
- choices: ["Male", "Female"]
  replies:
    "The speaker's gender is male.": A
    "Based on the high pitch, the speaker is likely female (B).": B
    "Female. Male voices are usually lower.": B
    "The voice sounds like a female rather than a male.": B
    "I can't determine the gender. It might be male.": A
    "A. Female": null
    "It's not a male voice, it's a female voice.": B
    "Male voices are lower, and this one is high, so the speaker is female.": B
    "I cannot identify whether the speaker is male or female.": null
    "This is a man speaking.": A
    "The speaker appears to be a young woman.": B
    "(B) Female": B
    "She is female, definitely not male.": B
- choices: ["남성", "여성"]
  replies:
    "여성분입니다.": B
    "여성 화자입니다": B
    "남성보다는 여성에 가깝습니다.": B
    "남성 목소리가 아니라 여성 목소리입니다.": B
    "목소리가 낮지 않아 여성입니다": B
    "여성이 말하고 있으며 남성은 없습니다.": B
    "Female": B
    "여성으로 보이며 남성일 가능성은 낮습니다.": B
    "화자의 성별은 남성으로 판단됩니다.": A
    "남성 또는 여성일 수 있습니다.": null
    "여자요": B
    "A. 남성\nB. 여성": null
    "성별을 판단하기 어렵지만 남성 같습니다": A
- choices: ["1", "2", "3", "4"]
  replies:
    "There are 3 speakers.": C
    "C": C
    "C. 3": C
    "B. 3": null
    "세 명입니다": C
    "Speaker 1 and speaker 2 talk, so there are 2.": B
    "three": C
    "3번": C
- choices: ["1명", "2명", "3명", "4명"]
  replies:
    "총 3명입니다.": C
    "3": C
    "둘이요": B
    "네, 2명입니다": B
    "C. 3명": C
    "1명\n2명\n3명\n4명": null
    "5명": null
    "혼자 말합니다": A
- choices: ["One", "Two", "Three", "Four"]
  replies:
    "The number of speakers is 2.": B
    "Two speakers": B
    "The correct one is C.": C
    "B. Two": B
    "No one speaks.": null
- choices: ["한 번", "두 번", "세 번", "네 번"]
  replies:
    "2번": B
    "세 번 등장합니다": C
    "3회": C
    "네, 두 번입니다": B
    "네 번째": D
- choices: ["The speaker is ordering food at a restaurant", "The speaker is asking for directions", "The speaker is buying a ticket", "None of the above"]
  replies:
    "The speaker is asking for directions.": B
    "asking for directions": B
    "D. None of the above": D
    "None of the above.": D
    "I think none of the above.": D
    "The answer is B, the speaker is asking for directions.": B
    "They are buying a ticket.": C
- choices: ["식당에서 음식을 주문하고 있다", "길을 묻고 있다", "표를 사고 있다", "알 수 없다"]
  replies:
    "화자는 길을 묻고 있습니다.": B
    "알 수 없습니다": D
    "C. 표를 사고 있다": C
- choices: ["10대~20대", "30대~40대", "50대 이상"]
  replies:
    "30대~40대입니다": B
    "30대에서 40대로 보입니다": B
    "50대 이상으로 추정됩니다": C
- choices: ["배", "감", "귤", "밤"]
  replies:
    "배입니다": A
    "감사합니다. 귤이요.": C
    "배가 정답": A
    "배경 소음 때문에 모르겠어요": null
- choices: ["Seoul", "Busan", "Daegu", "Incheon"]
  replies:
    "Based on the recording, the speaker lives in **Busan**.": B
    "The answer is:\n\n**(C) Daegu**": C
    "C) Daegu is the answer": C
    "The speaker moved from Seoul to Busan, so the answer is Busan.": B
    "Seoul is mentioned first, but the question asks about the destination, which is Incheon.": D
    "I'm going to answer D.": D
    "The most likely answer is A, Seoul.": A
    "It must be option C since A and B are never mentioned.": C
    "Options A and B can be eliminated. Between C and D, D makes more sense.": D
    "Hmm, A? No. B? No. I think C.": C
    "Final Answer: The final answer is $\\boxed{B}$. I hope it is correct.": B
    "**Answer**: (b)": B
    "ANSWER: D": D
    "answer: busan": B
    "Probably Daegu, but possibly Busan.": null
    "Either Seoul or Busan, I can't be sure.": null
    "The question is unclear. Could you repeat options A through D?": null
    "A: Seoul - not mentioned\nB: Busan - mentioned\nSo the answer is B": B
    "Seoul? No, Busan.": B
    "It's not Seoul or Busan. It's Daegu.": C
    "I pick B. (A is a distractor.)": B
    "The answer is \"B\".": B
    "'C'": C
    "The right answer here would be the third one, Daegu.": C
    "The answer is option number 4.": D
    "A city in the south: Busan.": B
    "I hear Busan.": B
    "Step 1: listen.\nStep 2: compare.\nStep 3: the city is Incheon.": D
    "B is correct because Seoul is the capital and Daegu is inland.": B
    "Choose the letter of your answer.": null
    "The answer is B; A, C, and D are incorrect.": B
    "My answer is C. No, sorry, my answer is A.": A
    "Answer: B\n\nQuestion: Where is it?\nA. Seoul\nB. Busan": B
    "A. Seoul\nB. Busan\nC. Daegu\nD. Incheon\nThe correct answer is Incheon.": D
    "Options: A. Seoul, B. Busan, C. Daegu, D. Incheon. I'd say Daegu.": C
    "The answer could be A, B, or C.": null
    "(A) is wrong, (B) is wrong, (C) is right.": C
    "D is the only option that makes sense; A does not.": D
    "I don't know.": null
    "Surely not D.": null
    "The answer is B.\n\nHere's why:\n\nA. Seoul - The speaker says they left Seoul.\nB. Busan - correct.\nC. Daegu - not mentioned.\nD. Incheon - not mentioned.": B
    "B. Busan\n\nA. Seoul is the capital.\nC. Daegu is inland.": B
    "A. Seoul is the capital, so it's wrong.\nB. Busan is a port, so it's right.": B
    "Seoul (A) is the capital; Busan (B) is the port. The port is the answer: B.": B
    "Option A: Seoul. Incorrect.\nOption B: Busan. Incorrect.\nOption C: Daegu. Correct.\nOption D: Incheon. Incorrect.": C
    "I can't hear the audio, but if I had to guess, B.": B
    "I apologize, but I cannot determine this. Please choose from A to D.": null
    "The answer is B. I am sorry if that is wrong.": B
    "Answer: B. Actually that's a good question about Seoul.": B
    "A or B? I'll say B.": B
    "It is either A or B, but more likely B.": B
    "a\n": A
    "B,": B
    "B. B. B. B.": B
    "The answer is B B B B": B
    "Answer:B": B
    "答案是B": B
    "The answer is option B) Busan.": B
    "Sure! Here is the answer: C": C
    "Seoul, definitely.": A
    "Not Seoul. Not Busan. Not Daegu. Incheon.": D
    "A is a possibility, but so is B.": null
    "A and B are both possible, but I lean toward A.": A
    "The answer is A or B, but my final answer is B.": B
- choices: ["서울", "부산", "대구", "인천"]
  replies:
    "녹음을 들어보면 화자는 **부산**에 살고 있습니다.": B
    "정답은 다음과 같습니다:\n\n**(C) 대구**": C
    "화자는 서울에서 부산으로 이사했으므로 정답은 부산입니다.": B
    "서울이 먼저 나오지만 질문은 목적지를 묻고 있으므로 인천입니다.": D
    "D로 답하겠습니다.": D
    "가장 가능성 높은 답은 A 서울입니다.": A
    "A와 B는 언급되지 않았으니 C일 것입니다.": C
    "A, B는 제외할 수 있습니다. C와 D 중에서는 D가 더 자연스럽습니다.": D
    "음, A? 아니. B? 아니. C 같아요.": C
    "**정답**: (b)": B
    "아마 대구, 어쩌면 부산일지도요.": null
    "서울이거나 부산인데 확실하지 않아요.": null
    "서울? 아니, 부산.": B
    "서울도 부산도 아니고 대구예요.": C
    "정답은 세 번째인 대구입니다.": C
    "4번 인천이 정답입니다": D
    "부산광역시입니다": B
    "1단계: 듣기\n2단계: 비교\n3단계: 도시는 인천입니다.": D
    "서울은 수도이고 대구는 내륙이기 때문에 B가 옳습니다.": B
    "정답은 B이고 A, C, D는 모두 틀렸습니다.": B
    "제 답은 C입니다. 아, 죄송합니다. 제 답은 A입니다.": A
    "보기: ① 서울 ② 부산 ③ 대구 ④ 인천\n정답은 ③": C
    "정답은 A, B, C 중 하나입니다.": null
    "①은 틀리고 ②도 틀리고 ③이 맞다.": C
    "D는 절대 아님": null
    "정답은 '비'입니다": B
    "디 인천": D
    "정답은 시입니다.": C
    "이 번이요": B
    "정답은 이번입니다": B
    "오답은 A이고 정답은 D입니다": D
    "부산이라고 할 수 있겠네요": B
    "답은 2입니다": B
    "3번요": C
    "정답은 바로 1번, 서울입니다!": A
    "정답은 1번 부산입니다": null
    "인천에 대한 내용입니다. 서울과는 관계가 없습니다.": D
    "정답 B": B
    "B 입니다": B
    "정답은 B 번 입니다 .": B
    "A 또는 B인데, 최종적으로 B를 고르겠습니다.": B
    "A도 가능하고 B도 가능합니다.": null
    "A. 서울: 수도라서 틀립니다.\nB. 부산: 항구라서 맞습니다.": B
    "서울(A)은 수도이고 부산(B)은 항구입니다. 그러므로 B가 정답입니다.": B
    "정답은 B입니다. 죄송하지만 서울은 아닙니다.": B
    "정답은 B입니다. 죄송합니다, 수도는 서울입니다만 문제와 무관합니다.": B
    "정답은 B입니다. 실제로는 수도가 서울입니다.": B
    "부산이 아니라고는 할 수 없습니다": null
    "에이 번": A
    "에이, 모르겠어요.": null
    "디자인 문제입니다": null
    "비슷합니다": null
    "정답은 비(B)입니다": B
    "2번(부산)": B
    "②부산": B
    "B.부산": B
    "2.부산": B
    "2 부산": B
    "3 부산": null
    "정답은 2 입니다": B
    "1번과 3번은 틀렸으므로 2번 또는 4번입니다": null
- choices: ["big red ball", "red big ball"]
  replies:
    "'big red ball' is correct, while 'red big ball' is not.": A
    "The second sentence.": B
    "Sentence A has the correct adjective order.": A
    "(B) sounds wrong, so (A).": A
    "red big ball": B
- choices: ["1회", "2회", "3회", "4회"]
  replies:
    "2번": B
    "그 단어는 총 세 번 나옵니다.": C
    "B. 2회": B
    "D": D
    "한 번도 나오지 않습니다": null
    "다시 한 번 들어보니 3회입니다.": C
- choices: ["once", "twice", "three times", "four times"]
  replies:
    "The word appears 3 times.": C
    "Twice.": B
    "2": B
    "It is said two times": B
    "Let me listen once more. It is said four times.": D
- choices: ["①", "②", "③", "④", "⑤"]
  replies:
    "For side B the answer is 18, corresponding to option ②.": B
    "So the answer is:\n\\text{(2) } 4": B
    "The correct option is:\n4) 3/5": D
    "정답은 **③ 40**입니다.": C
    "The answer is 18.": null
- choices: ["young adult (under 30)", "middle-aged (30 to 49)", "older adult (50 or over)"]
  replies:
    "middle-aged": B
    "The speaker sounds like an older adult.": C
- choices: ["30세 미만", "30세 이상 50세 미만", "50세 이상"]
  replies:
    "30세 이상 50세 미만입니다": B
    "50세 이상으로 보입니다.": C
    "C": C
- choices: ["ㄱ, ㄴ", "ㄱ, ㄷ", "ㄴ, ㄷ", "ㄱ, ㄴ, ㄷ"]
  replies:
    "ㄱ, ㄴ, ㄷ": D
    "정답은 ㄱ, ㄷ입니다": B
    "ㄱ과 ㄷ": B
    "② ㄱ, ㄷ": B
- choices: ["가", "나", "다", "라"]
  replies:
    "정답은 나입니다": B
    "잘 모르겠다 다 어렵다": null
- choices: ["서울", "부산", "대구", "인천", "광주"]
  replies:
    "E": E
    "⑤": E
    "오 번": E
    "다섯 번째": E
- choices: ["0", "1", "2", "3"]
  replies:
    "0": A
    "1": B
    "The answer is B": B
    "B. 1": B
    "1번": A
- choices: ["-1", "1", "1/2", "0.2"]
  replies:
    "-1": A
    "1": B
    "\\frac{1}{2}": C
    "The answer is 0.2.": D
- choices: ["True", "False"]
  replies:
    "True": A
    "That's false.": B
    "B": B
    "B. True": null
- choices: ["cat", "dog", "cow", "pig", "hen", "fox", "owl", "bee", "ant", "elk"]
  replies:
    "I": I
    "I think it's a dog": B
    "The answer is I.": I
    "J": J
    "bee": H
    "I is correct": I
    "10": J
- choices: ["first", "second", "third", "last"]
  replies:
    "second": B
    "It came last.": D
- choices: ["I agree", "I disagree", "A friend", "No one"]
  replies:
    "A friend": C
    "A": A
    "A. I agree": A
    "I disagree.": B
    "No one.": D
- choices: ["1 speaker", "2 speakers", "3 speakers", "4 speakers"]
  replies:
    "There are three speakers in the clip.": C
    "I count 2.": B
    "Speaker 1 says hi and speaker 2 replies. Two speakers.": B
    "Just one.": A
    "a single speaker": A
