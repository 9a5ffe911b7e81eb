# Symbols that follow or precede a number. Letter case matters.

ko:
  units: >-
    % 퍼센트, %p 퍼센트포인트, %P 퍼센트포인트, ‰ 퍼밀, ° 도, °C 도, °c 도, °F 도,
    nm 나노미터, μm 마이크로미터, mm 밀리미터, cm 센티미터, m 미터, km 킬로미터, Km 킬로미터, KM 킬로미터, CM 센티미터,
    in 인치, inch 인치, ft 피트, yd 야드, mi 마일, ha 헥타르,
    μg 마이크로그램, mcg 마이크로그램, mg 밀리그램, g 그램, kg 킬로그램, Kg 킬로그램, KG 킬로그램, t 톤, lb 파운드, lbs 파운드, oz 온스,
    μl 마이크로리터, μL 마이크로리터, ml 밀리리터, mL 밀리리터, ML 밀리리터, dl 데시리터, dL 데시리터, l 리터, L 리터, kl 킬로리터,
    kL 킬로리터, cc 씨씨, gal 갤런,
    ns 나노초, μs 마이크로초, ms 밀리초, s 초, sec 초, min 분, h 시간, hr 시간,
    Hz 헤르츠, hz 헤르츠, kHz 킬로헤르츠, MHz 메가헤르츠, GHz 기가헤르츠, dB 데시벨, rpm 알피엠, RPM 알피엠, bpm 비피엠, fps 에프피에스,
    mV 밀리볼트, V 볼트, kV 킬로볼트, mA 밀리암페어, A 암페어, mAh 밀리암페어시, Ω 옴, kΩ 킬로옴, mW 밀리와트, W 와트, kW 킬로와트,
    kw 킬로와트, MW 메가와트, GW 기가와트, Wh 와트시, kWh 킬로와트시, kwh 킬로와트시, MWh 메가와트시, GWh 기가와트시, hp 마력,
    N 뉴턴, kN 킬로뉴턴, J 줄, kJ 킬로줄, eV 전자볼트, cal 칼로리, kcal 킬로칼로리, Kcal 킬로칼로리, K 켈빈, mol 몰, mmol 밀리몰,
    Pa 파스칼, hPa 헥토파스칼, kPa 킬로파스칼, MPa 메가파스칼, atm 기압, bar 바, psi 피에스아이, mmHg 수은주밀리미터,
    ppm 피피엠, ppb 피피비, rad 라디안, lx 럭스, lm 루멘, Sv 시버트, mSv 밀리시버트,
    bit 비트, byte 바이트, KB 킬로바이트, kB 킬로바이트, MB 메가바이트, GB 기가바이트, gb 기가바이트, TB 테라바이트, bps 비피에스,
    kbps 킬로비피에스, Mbps 메가비피에스, Gbps 기가비피에스, px 픽셀, pt 포인트, dpi 디피아이,
    ton 톤, kgf 킬로그램힘, gf 그램힘, tf 톤힘, tonf 톤힘, MN 메가뉴턴, dyn 다인, dyne 다인, Nm 뉴턴미터, Nm³ 노멀세제곱미터,
    Nm3 노멀세제곱미터, Sm³ 표준세제곱미터, Sm3 표준세제곱미터, GPa 기가파스칼, Mpa 메가파스칼, kpa 킬로파스칼, mbar 밀리바, torr 토르,
    Torr 토르, cmHg 수은주센티미터, mmAq 수주밀리미터, MJ 메가줄, GJ 기가줄, mJ 밀리줄, erg 에르그, keV 킬로전자볼트, MeV 메가전자볼트,
    kmol 킬로몰, mM 밀리몰, μM 마이크로몰, ng 나노그램, um 마이크로미터, ug 마이크로그램, Å 옹스트롬, wt% 중량퍼센트, vol% 부피퍼센트,
    VA 볼트암페어, kVA 킬로볼트암페어, MVA 메가볼트암페어, kVar 킬로바, kv 킬로볼트, kA 킬로암페어, μA 마이크로암페어, μV 마이크로볼트,
    Ah 암페어시, TWh 테라와트시, MΩ 메가옴, mΩ 밀리옴, μF 마이크로패럿, uF 마이크로패럿, nF 나노패럿, pF 피코패럿, mH 밀리헨리,
    μH 마이크로헨리, μC 마이크로쿨롬, Wb 웨버, Mhz 메가헤르츠, Ghz 기가헤르츠, HP 마력, Bq 베크렐, μSv 마이크로시버트, Gy 그레이,
    lux 럭스, bp 비피, Gb 기가비트, Mb 메가비트
  # Letters that are units only where nothing else would make sense: after 몇, or in square brackets after a number.
  letters: C 쿨롬, F 패럿, H 헨리, T 테슬라, M 몰, S 지멘스, PS 마력
  # What a letter in brackets must follow to be a unit, as in 전압(V).
  measures:
    m: 길이 두께 거리 높이 깊이 폭 너비 지름 직경 반경 수두 양정 간격 파장 수심 고도
    g: 질량 무게 중량 양 량
    L: 부피 체적 용적 양 량
    V: 전압 전위 전위차 기전력
    A: 전류
    W: 전력 출력 일률 동력
    J: 에너지 열량
    N: 힘 하중 장력
    K: 온도
    s: 시간 주기
    Ω: 저항 임피던스 리액턴스
  # Units only after a slash.
  per: >-
    day 일, d 일, hour 시간, week 주, month 월, year 년, yr 년, rev 회전, ea 개, 일 일, 시간 시간, 시 시, 분 분, 초 초, 주 주, 월 월,
    년 년, 인 인, 명 명, 개 개, 회 회, 대 대, 평 평, 톤 톤, 리터 리터, 가구 가구, 세대 세대, 배럴 배럴
  # The word before the number, and the unit after it.
  speeds: >-
    km/h 시속 킬로미터, Km/h 시속 킬로미터, km/hr 시속 킬로미터, kph 시속 킬로미터, mph 시속 마일, m/h 시속 미터,
    m/min 분속 미터, m/s 초속 미터, km/s 초속 킬로미터, cm/s 초속 센티미터
  currencies: >-
    ₩ 원, KRW 원, $ 달러, US$ 달러, USD 달러, € 유로, EUR 유로, £ 파운드, GBP 파운드, ¥ 엔, JPY 엔, JP¥ 엔, CNY 위안, RMB 위안, CN¥ 위안,
    HK$ 홍콩 달러, HKD 홍콩 달러, CAD 캐나다 달러, C$ 캐나다 달러, CA$ 캐나다 달러, AUD 호주 달러, A$ 호주 달러, AU$ 호주 달러,
    NZD 뉴질랜드 달러, NZ$ 뉴질랜드 달러, SGD 싱가포르 달러, S$ 싱가포르 달러, TWD 대만 달러, NT$ 대만 달러, CHF 스위스 프랑,
    ₹ 루피, INR 루피, ₽ 루블, RUB 루블, ฿ 바트, THB 바트, ₫ 동, VND 동, ₱ 페소, MXN 멕시코 페소, BRL 헤알, AED 디르함, BTC 비트코인, ¢ 센트

# Singular, then the plural where it is not the singular with an s.
en:
  units: >-
    % percent/percent, ° degree, °C degree Celsius/degrees Celsius, °F degree Fahrenheit/degrees Fahrenheit,
    nm nanometer, mm millimeter, cm centimeter, m meter, km kilometer, ft foot/feet, yd yard, mi mile,
    mg milligram, g gram, kg kilogram, lb pound, lbs pound, oz ounce, ml milliliter, mL milliliter, L liter,
    ms millisecond, sec second, min minute, hr hour, hrs hour, mph mile per hour/miles per hour,
    km/h kilometer per hour/kilometers per hour, m/s meter per second/meters per second,
    Hz hertz/hertz, kHz kilohertz/kilohertz, MHz megahertz/megahertz, GHz gigahertz/gigahertz, dB decibel,
    V volt, W watt, kW kilowatt, kWh kilowatt hour, J joule, kJ kilojoule, kcal kilocalorie, mol mole,
    KB kilobyte, MB megabyte, GB gigabyte, TB terabyte
  currencies: $ dollar, € euro, £ pound, ¥ yen/yen, ₩ won/won, ₹ rupee
