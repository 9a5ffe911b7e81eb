# Latin-script words as Koreans say them. A rulebook's readings take precedence.

letters: >-
  a 에이, b 비, c 씨, d 디, e 이, f 에프, g 지, h 에이치, i 아이, j 제이, k 케이, l 엘, m 엠, n 엔, o 오, p 피, q 큐, r 알,
  s 에스, t 티, u 유, v 브이, w 더블유, x 엑스, y 와이, z 제트

greek: >-
  α 알파, β 베타, γ 감마, δ 델타, ε 엡실론, ζ 제타, η 에타, θ 세타, ι 요타, κ 카파, λ 람다, μ 뮤, ν 뉴, ξ 크시, ο 오미크론,
  π 파이, ρ 로, σ 시그마, τ 타우, υ 입실론, φ 피, χ 카이, ψ 프사이, ω 오메가

# Read as words when written exactly so.
acronyms: >-
  NASA 나사, VISA 비자, NATO 나토, UNESCO 유네스코, UNICEF 유니세프, OPEC 오펙, APEC 에이펙, ASEAN 아세안, ASEM 아셈, NAFTA 나프타, GATT 가트,
  BRICS 브릭스, FIFA 피파, UEFA 유에파, AIDS 에이즈, SARS 사스, MERS 메르스, COVID 코비드, KOSPI 코스피, KOSDAQ 코스닥,
  NASDAQ 나스닥, KAIST 카이스트, UNIST 유니스트, POSTECH 포스텍, POSCO 포스코, KOTRA 코트라, KOICA 코이카, KORAIL 코레일,
  COEX 코엑스, KINTEX 킨텍스, TOEIC 토익, TOEFL 토플, TOPIK 토픽, TEPS 텝스, IELTS 아이엘츠, RAM 램, ROM 롬, LAN 랜, SIM 심,
  USIM 유심, PIN 핀, JPEG 제이펙, MPEG 엠펙, JSON 제이슨, ASCII 아스키, BIOS 바이오스, DOS 도스, CAD 캐드, OLED 올레드,
  DRAM 디램, NAND 낸드, THAAD 사드, SWOT 스와트, TED 테드, MOOC 무크, CERN 세른, CUDA 쿠다, YOLO 욜로, NIMBY 님비,
  HACCP 해썹, OK 오케이, AAA 트리플에이, II 이, III 삼, VII 칠, VIII 팔, pH 피에이치, PhD 피에이치디, IoT 아이오티, iOS 아이오에스,
  mRNA 엠알엔에이, tvN 티비엔, TV 티비, CCTV 씨씨티비, IPTV 아이피티비, 4K 포케이, 8K 에잇케이, 3M 쓰리엠, 3A 삼 에이, U2 유투,
  EXO 엑소, PISA 피사, NAVER 네이버, MICE 마이스, CES 씨이에스, IPO 아이피오, ASML 에이에스엠엘

# Names whose number is English: 톱10 is 톱 텐. A Latin word counts by its reading.
before_english_numbers: >-
  톱 탑 빅 넘버 시즌 베스트 파트 볼륨 윈도 윈도우 플레이스테이션 포뮬러 케이리그 아이오닉 폴드 플립

# Nouns whose number is a plain label, even without a space: 그림1 is 그림 일.
before_labels: >-
  제 보기 자료 그림 표 학생 사진 문제 문항 조건 예 예시 예문 예제 사례 실험 활동 단계 지역 쟁점 찬성 반대 청자 청취자 화자 토론자
  선택지 방법 방안 유형 항목 별표 별지 붙임 참고 질문 과제 식 중 고 초 약 총 각 만 월 연 주 대 분의 물리 화학 수학 과학
  마이너스 플러스 루트 더하기 빼기 곱하기 나누기

# Spelled out, though they could be pronounced, or though written in small letters.
spelled: >-
  OECD IAEA UNHCR UNDP IEEE ASAP UCLA ESTA IELT HDMI ADHD ASMR MBTI ICAO ROTC YMCA YWCA ISBN EPUB AWS
  USA EPA IRA AMA ISA ISO IPO UFO SUV SOC SOS SOV LED BOD COD CES PER DEF GOP VIP VOD HIV DIY CIS BIS GIS NIH SAT FIS
  jpg png pdf gif txt csv doc docx ppt pptx xls xlsx hwp mp exe html css xml http https www url co kr jp uk de fr it cn us ac or
  re io ai pc cd dvd usb sns dna rna cpu gpu api id sms msn kbs mbc sbs lg sk kt ktx gpt pt dm qr ph abc xyz

# In any letter case.
words: >-
  vs 대, etc 기타, ok 오케이, okay 오케이, tv 티비, wifi 와이파이, wi-fi 와이파이, e-mail 이메일, email 이메일, k-pop 케이팝, kpop 케이팝,
  x-ray 엑스레이, t-shirt 티셔츠, d-day 디데이, c++ 씨 플러스 플러스, c# 씨샵, com 컴, net 넷, org 오알지, go 고, edu 이디유, zip 집,
  google 구글, apple 애플, samsung 삼성, hyundai 현대, kia 기아, naver 네이버, kakao 카카오, daum 다음, hanmail 한메일, gmail 지메일,
  hotmail 핫메일, yahoo 야후, outlook 아웃룩, youtube 유튜브, youtuber 유튜버, facebook 페이스북, instagram 인스타그램, twitter 트위터,
  tiktok 틱톡, netflix 넷플릭스, amazon 아마존, microsoft 마이크로소프트, windows 윈도우, linux 리눅스, android 안드로이드,
  iphone 아이폰, ipad 아이패드, mac 맥, macbook 맥북, galaxy 갤럭시, tesla 테슬라, nvidia 엔비디아, intel 인텔, meta 메타, sony 소니,
  disney 디즈니, nike 나이키, adidas 아디다스, starbucks 스타벅스, uber 우버, zoom 줌, chrome 크롬, excel 엑셀, word 워드,
  powerpoint 파워포인트, photoshop 포토샵, python 파이썬, java 자바, javascript 자바스크립트, github 깃허브, wikipedia 위키피디아,
  bluetooth 블루투스, bitcoin 비트코인, covid 코비드, corona 코로나, chat 챗, open 오픈, talk 톡, pro 프로, max 맥스, mini 미니,
  plus 플러스, ultra 울트라, air 에어, internet 인터넷, online 온라인, offline 오프라인, web 웹, site 사이트, website 웹사이트,
  app 앱, blog 블로그, mail 메일, computer 컴퓨터, software 소프트웨어, hardware 하드웨어, program 프로그램, data 데이터,
  server 서버, cloud 클라우드, network 네트워크, file 파일, folder 폴더, code 코드, coding 코딩, login 로그인, logout 로그아웃,
  password 패스워드, user 유저, admin 어드민, info 인포, test 테스트, example 이그잼플, download 다운로드, upload 업로드,
  update 업데이트, click 클릭, link 링크, digital 디지털, smart 스마트, phone 폰, smartphone 스마트폰, mobile 모바일, camera 카메라,
  video 비디오, audio 오디오, radio 라디오, media 미디어, news 뉴스, game 게임, music 뮤직, pop 팝, rock 록, jazz 재즈, drama 드라마,
  show 쇼, live 라이브, star 스타, fan 팬, team 팀, club 클럽, sports 스포츠, golf 골프, coffee 커피, cafe 카페, pizza 피자, menu 메뉴,
  hotel 호텔, bus 버스, taxi 택시, card 카드, sale 세일, event 이벤트, service 서비스, system 시스템, center 센터, design 디자인,
  model 모델, project 프로젝트, business 비즈니스, marketing 마케팅, brand 브랜드, global 글로벌, world 월드, korea 코리아,
  seoul 서울, busan 부산, best 베스트, top 톱, big 빅, new 뉴, hot 핫, good 굿, happy 해피, love 러브, hello 헬로, yes 예스, no 노,
  true 트루, false 폴스, on 온, off 오프, the 더, of 오브, and 앤드, day 데이, time 타임, level 레벨, version 버전, type 타입,
  page 페이지, part 파트, step 스텝, style 스타일, point 포인트, home 홈, book 북, note 노트, text 텍스트, image 이미지,
  deep 딥, machine 머신, learning 러닝, robot 로봇, vitamin 비타민, virus 바이러스, energy 에너지, laser 레이저, radar 레이더,
  enter 엔터, shift 시프트, ctrl 컨트롤, alt 알트, tab 탭, markdown 마크다운, mr 미스터, mrs 미세스, dr 닥터,
  sin 사인, cos 코사인, tan 탄젠트, log 로그, ln 엘엔, lim 리미트, season 시즌, vol 볼륨, j-pop 제이팝
