"""An address on one line is split rightly, or not at all."""

import pytest

from flask_intake.slots.address.line import split_line

PARTS = ("street", "city", "region", "postal_code")

# The country, the line, and its street|city|region|postal code.
LINES = """
US 12 Elm St, Springfield, IL 62704 = 12 Elm St|Springfield|IL|62704
US 12 Elm St., Apt 4B, Springfield, Illinois 62704-1234 = 12 Elm St., Apt 4B|Springfield|IL|62704-1234
US 12 Elm St #4, Salt Lake City, UT 84101, USA = 12 Elm St #4|Salt Lake City|UT|84101
US 1600 Pennsylvania Ave NW, Washington, DC 20500 = 1600 Pennsylvania Ave NW|Washington|DC|20500
US 350 5th Avenue, New York, NY 10118 = 350 5th Avenue|New York|NY|10118
US 350 Broadway, New York, New York 10013 = 350 Broadway|New York|NY|10013
US 10250 Santa Monica Blvd, Suite 1200, Los Angeles, CA 90067 = 10250 Santa Monica Blvd, Suite 1200|Los Angeles|CA|90067
US 100 Main St, St Louis, MO 63101 = 100 Main St|St Louis|MO|63101
US 12 Main St, West Hartford, CT 06107 = 12 Main St|West Hartford|CT|06107
US 12 Main St West, Hartford, CT 06103 = 12 Main St West|Hartford|CT|06103
US 9 Oak Ct, Grove City, OH 43123 = 9 Oak Ct|Grove City|OH|43123
US 5 Pine Rd, Federal Way, WA 98003 = 5 Pine Rd|Federal Way|WA|98003
US 5 Pine Rd, Fort Washington, PA 19034 = 5 Pine Rd|Fort Washington|PA|19034
US 5 Pine Rd, Fort Washington 19034 = 5 Pine Rd|Fort Washington||19034
US 77 Peachtree St NE, Atlanta, Georgia = 77 Peachtree St NE|Atlanta|GA|
US 8 Mesa Dr, Albuquerque, New Mexico = 8 Mesa Dr|Albuquerque|NM|
US 8 Mesa Dr, Charleston, West Virginia 25301 = 8 Mesa Dr|Charleston|WV|25301
US 4 Hill Rd, Lebanon = 4 Hill Rd|Lebanon||
US 1 Ocean Dr, Miami, FL 33139 = 1 Ocean Dr|Miami|FL|33139
US PO Box 12345, Austin, TX 78711 = PO Box 12345|Austin|TX|78711
US 200 W 34th St, New York, NY 10001 = 200 W 34th St|New York|NY|10001
US 450 S 300 E, Provo, UT 84606 = 450 S 300 E|Provo|UT|84606
US 4500 Highway 6, Sugar Land, TX 77478 = 4500 Highway 6|Sugar Land|TX|77478
US 18 Camino Real, Santa Fe, NM 87501 = 18 Camino Real|Santa Fe|NM|87501
US 31 Park Avenue South, Oak Park, IL 60302 = 31 Park Avenue South|Oak Park|IL|60302
US 12 Elm St, Springfield = 12 Elm St|Springfield||
US 12 Elm St, Springfield, 62704 = 12 Elm St|Springfield||62704
US 12 Elm St, 62704 = 12 Elm St|||62704
US 12 Elm St, IL 62704 = 12 Elm St||IL|62704
US 12 Old Mill Ct = 12 Old Mill Ct|||
US 12 Main St NE = 12 Main St NE|||
US 12345 Main St, Apt 2 = 12345 Main St, Apt 2|||
CA 24 Sussex Dr, Ottawa, ON K1M 1M4 = 24 Sussex Dr|Ottawa|ON|K1M 1M4
CA 301-1055 W Georgia St, Vancouver, British Columbia V6E3P3, Canada = 301-1055 W Georgia St|Vancouver|BC|V6E 3P3
CA 1200 rue Sainte-Catherine, Montréal, Québec H3B 1K9 = 1200 rue Sainte-Catherine|Montréal|QC|H3B 1K9
CA 100 Queen St W, Toronto, ON M5H 2N2 = 100 Queen St W|Toronto|ON|M5H 2N2
GB 10 Downing Street, London, SW1A 2AA = 10 Downing Street|London||SW1A 2AA
GB Flat 2, 221B Baker Street, London NW16XE, UK = Flat 2, 221B Baker Street|London||NW1 6XE
GB 1 High St, Guildford, Surrey, GU1 3AA = 1 High St|Guildford|Surrey|GU1 3AA
GB 12 St Johns Road, Newcastle upon Tyne, NE4 7TJ = 12 St Johns Road|Newcastle upon Tyne||NE4 7TJ
GB Rose Cottage, Mill Lane, Bath, BA1 1AA = Rose Cottage, Mill Lane|Bath||BA1 1AA
GB 4 Royal Park, Clifton, Bristol, BS8 3AN = 4 Royal Park, Clifton|Bristol||BS8 3AN
GB 7 The Green, St Albans, AL1 1AA, England = 7 The Green|St Albans||AL1 1AA
GB 3 Kingsway, Milton Keynes, MK2 2AA = 3 Kingsway|Milton Keynes||MK2 2AA
AU 3/45 George St, Surry Hills NSW 2010 = 3/45 George St|Surry Hills|NSW|2010
AU Unit 1204, 8 Collins Street, Melbourne, Victoria 3000, Australia = Unit 1204, 8 Collins Street|Melbourne|VIC|3000
AU 20 Beach Pde, Sydney, New South Wales = 20 Beach Pde|Sydney|NSW|
ES Calle Mayor 5, 28013 Madrid = Calle Mayor 5|Madrid||28013
ES C/ de Alcalá, 42, 3º B, 28014 Madrid, España = C/ de Alcalá, 42, 3º B|Madrid||28014
ES Avenida de Atenas 1, 28232 Las Rozas de Madrid = Avenida de Atenas 1|Las Rozas de Madrid||28232
ES Calle Real 8, 28901 Getafe (Madrid) = Calle Real 8|Getafe|Madrid|28901
ES Calle Sierpes 3, Sevilla, 41004 = Calle Sierpes 3|Sevilla||41004
MX Av. Reforma 222, Col. Juárez, C.P. 06600 Ciudad de México, CDMX = Av. Reforma 222, Col. Juárez|Ciudad de México|Ciudad de México|06600
MX Av. Vallarta 1234, Col. Americana, Guadalajara, Jalisco, 44160 = Av. Vallarta 1234, Col. Americana|Guadalajara|Jalisco|44160
MX Calle 5 de Mayo 10, 64000 Monterrey, N.L., México = Calle 5 de Mayo 10|Monterrey|Nuevo León|64000
FR 12 rue de la Paix, 75002 Paris = 12 rue de la Paix|Paris||75002
FR 3 bis, avenue Victor Hugo, 13100 Aix-en-Provence, France = 3 bis, avenue Victor Hugo|Aix-en-Provence||13100
FR 8 place Bellecour, Lyon = 8 place Bellecour|Lyon||
DE Hauptstraße 5a, 10115 Berlin = Hauptstraße 5a|Berlin||10115
DE Unter den Linden 77, 10117 Berlin, Deutschland = Unter den Linden 77|Berlin||10117
DE Zeil 106, 60313 Frankfurt am Main = Zeil 106|Frankfurt am Main||60313
DE Straße des 17. Juni 135, Berlin = Straße des 17. Juni 135|Berlin||
NL Damrak 1, 1012 LG Amsterdam = Damrak 1|Amsterdam||1012 LG
IT Via del Corso 12, 00186 Roma RM = Via del Corso 12|Roma|RM|00186
CH Bahnhofstrasse 1, 8001 Zürich = Bahnhofstrasse 1|Zürich||8001
NZ 15 Queen Street, Auckland 1010 = 15 Queen Street|Auckland||1010
IE 5 Main Street, Naas, Co. Kildare, W91 X2Y3 = 5 Main Street|Naas|Co. Kildare|W91 X2Y3
BR Avenida Paulista 1578, São Paulo - SP, 01310-200 = Avenida Paulista 1578|São Paulo|SP|01310-200
IN 12 MG Road, Bengaluru, Karnataka 560001 = 12 MG Road|Bengaluru|Karnataka|560001
US 742 Evergreen Terrace, Portland, OR 97205 = 742 Evergreen Terrace|Portland|OR|97205
US 1 Infinite Loop, Cupertino, CA 95014 = 1 Infinite Loop|Cupertino|CA|95014
US 233 S Wacker Dr, Floor 40, Chicago, IL 60606 = 233 S Wacker Dr, Floor 40|Chicago|IL|60606
US 88 Lakeview Blvd Apt C, Winston-Salem, NC 27101 = 88 Lakeview Blvd Apt C|Winston-Salem|NC|27101
US 5 Church Street, Bangor, ME 04401 = 5 Church Street|Bangor|ME|04401
US 1420 I Street NW, Washington, DC 20005 = 1420 I Street NW|Washington|DC|20005
US 7 Avenue B, New York, NY 10009 = 7 Avenue B|New York|NY|10009
US 1211 Avenue of the Americas, New York, NY 10036 = 1211 Avenue of the Americas|New York|NY|10036
US 300 County Road 12, Kansas City, MO 64101 = 300 County Road 12|Kansas City|MO|64101
US 45 Court St, Brooklyn, NY 11201 = 45 Court St|Brooklyn|NY|11201
US 16 Maple Ave, Indiana, PA 15701 = 16 Maple Ave|Indiana|PA|15701
US 2200 Mission College Blvd, Santa Clara, CA 95054 = 2200 Mission College Blvd|Santa Clara|CA|95054
US 901 Bagby, Houston, TX 77002 = 901 Bagby|Houston|TX|77002
US 10 Elm St, Coeur d'Alene, ID 83814 = 10 Elm St|Coeur d'Alene|ID|83814
US 55 Fruit Street, Boston, MA 02114 = 55 Fruit Street|Boston|MA|02114
US 14 Harbor Way, North Las Vegas, NV 89030 = 14 Harbor Way|North Las Vegas|NV|89030
US 3 Pine Street Extension, Dover, NH 03820 = 3 Pine Street Extension|Dover|NH|03820
US 120 Main St, Rear, Erie, PA 16501 = 120 Main St, Rear|Erie|PA|16501
US 18 Dr Martin Luther King Jr Blvd, Tampa, FL 33603 = 18 Dr Martin Luther King Jr Blvd|Tampa|FL|33603
US 60 Old Post Road, Rye, NY 10580 = 60 Old Post Road|Rye|NY|10580
US 500 Lake Shore Dr N, Chicago, IL 60611 = 500 Lake Shore Dr N|Chicago|IL|60611
US 12 Elm Pl, La Crosse, WI 54601 = 12 Elm Pl|La Crosse|WI|54601
CA 290 Bremner Blvd, Toronto, Ontario M5V 3L9 = 290 Bremner Blvd|Toronto|ON|M5V 3L9
CA 10220 104 Ave NW, Edmonton, AB T5J 0H6 = 10220 104 Ave NW|Edmonton|AB|T5J 0H6
CA 5 Water St, St. John's, NL A1C 1A1 = 5 Water St|St. John's|NL|A1C 1A1
CA 900 boulevard René-Lévesque Est, Québec, QC G1R 2B5 = 900 boulevard René-Lévesque Est|Québec|QC|G1R 2B5
GB 14 Acacia Avenue, Stoke-on-Trent, ST4 2DE = 14 Acacia Avenue|Stoke-on-Trent||ST4 2DE
GB 2/1 15 Byres Road, Glasgow, G11 5RD = 2/1 15 Byres Road|Glasgow||G11 5RD
GB 9 Church Close, Bury St Edmunds, Suffolk, IP33 1AA = 9 Church Close|Bury St Edmunds|Suffolk|IP33 1AA
GB 27 Queens Gardens, Brighton, BN1 4AR = 27 Queens Gardens|Brighton||BN1 4AR
GB The Old Rectory, Church Lane, Ely, CB7 4AA = The Old Rectory, Church Lane|Ely||CB7 4AA
GB 5 Station Road, High Wycombe, HP13 6AD = 5 Station Road|High Wycombe||HP13 6AD
GB 40 Deansgate, Manchester, M3 2EG = 40 Deansgate|Manchester||M3 2EG
AU 12 Smith St, Fitzroy VIC 3065 = 12 Smith St|Fitzroy|VIC|3065
AU Level 5, 100 St Georges Tce, Perth WA 6000 = Level 5, 100 St Georges Tce|Perth|WA|6000
AU 7 Ocean Rd, Lane Cove NSW 2066 = 7 Ocean Rd|Lane Cove|NSW|2066
AU 2150 Gold Coast Hwy, Miami QLD 4220 = 2150 Gold Coast Hwy|Miami|QLD|4220
ES Gran Vía 28, 4º izq, 28013 Madrid = Gran Vía 28, 4º izq|Madrid||28013
ES Carrer de Mallorca 401, 08013 Barcelona = Carrer de Mallorca 401|Barcelona||08013
ES Plaza Mayor s/n, 37002 Salamanca = Plaza Mayor s/n|Salamanca||37002
ES Avda. de la Constitución 12, 38003 Santa Cruz de Tenerife = Avda. de la Constitución 12|Santa Cruz de Tenerife||38003
ES Calle Larios 4, Marbella, Málaga, 29601 = Calle Larios 4|Marbella|Málaga|29601
MX Calle 60 No. 491, Centro, 97000 Mérida, Yucatán = Calle 60 No. 491, Centro|Mérida|Yucatán|97000
MX Hidalgo 45, 78000 San Luis Potosí, S.L.P. = Hidalgo 45|San Luis Potosí|San Luis Potosí|78000
FR 55 rue du Faubourg Saint-Honoré, 75008 Paris = 55 rue du Faubourg Saint-Honoré|Paris||75008
FR 4 allée des Roses, Bât B, 94100 Saint-Maur-des-Fossés = 4 allée des Roses, Bât B|Saint-Maur-des-Fossés||94100
FR 18 rue du 8 Mai 1945, 76600 Le Havre = 18 rue du 8 Mai 1945|Le Havre||76600
FR Le Bourg, 24200 Sarlat = Le Bourg|Sarlat||24200
DE Am Markt 3, 79098 Freiburg im Breisgau = Am Markt 3|Freiburg im Breisgau||79098
DE Karl-Marx-Str. 12-14, 12043 Berlin = Karl-Marx-Str. 12-14|Berlin||12043
DE Berliner Straße 7, 61348 Bad Homburg = Berliner Straße 7|Bad Homburg||61348
DE Marienplatz 8, D-80331 München = Marienplatz 8|München||80331
AT Stephansplatz 3/12, 1010 Wien = Stephansplatz 3/12|Wien||1010
PL ul. Marszałkowska 10, 00-590 Warszawa = ul. Marszałkowska 10|Warszawa||00-590
PT Rua Augusta 24, 1100-053 Lisboa = Rua Augusta 24|Lisboa||1100-053
ZA 12 Long Street, Cape Town, 8001 = 12 Long Street|Cape Town||8001
SG 10 Bayfront Avenue, Singapore 018956 = 10 Bayfront Avenue|Singapore||018956
""".strip().splitlines()  # noqa: E501
each_line = pytest.mark.parametrize("case", LINES)


def parsed(case):
    line, parts = case[3:].split(" = ")
    return case[:2], line, {name: part for name, part in zip(PARTS, parts.split("|"), strict=True) if part}


def plain(text):
    return text.lower().replace(",", "").replace("ß", "ss")


@each_line
def test_with_commas_every_part_is_found(case):
    country, line, parts = parsed(case)
    split = split_line(line, country)
    assert split.parts.pop("country", country) == country
    assert (split.parts, split.foreign) == (parts, False)
    assert not split.unsure or "Clifton" in line


@each_line
@pytest.mark.parametrize("written", [str.lower, str.upper, plain])
def test_in_any_case_and_without_commas_no_part_is_wrong(case, written):
    country, line, parts = parsed(case)
    split = split_line(written(line), country)
    sure = {name: plain(part) for name, part in split.parts.items() if name not in split.unsure}
    assert (
        sure.items() <= {name: plain(part) for name, part in (parts | {"country": country}).items()}.items()
    )


@each_line
@pytest.mark.parametrize("assumed", [None, "US", "GB"])
def test_in_another_country_than_was_assumed_no_part_is_wrong(case, assumed):
    country, line, parts = parsed(case)
    split = split_line(line, assumed)
    sure = {name: part for name, part in split.parts.items() if name not in split.unsure}
    assert sure.items() <= (parts | {"country": country}).items()
