# The networks of Xu et al. 2017 in the paper's order (19 undirected, 17 directed), and one variant.
# Then come the other four networks of SEAL's benchmark, and a collection.
#
# nodes, links       checked on every load, once loops, repeats and unlinked nodes are gone
# directed           takes precedence over what the file says
# file               in this folder if there is no url; otherwise its name in a mirror or the cache
# url, sha256        for the files that may not be redistributed
# edges_as_arcs      an undirected edge is one arc, from the end that the file lists first
# largest_component  the smaller components are dropped
# unlinked_nodes     nodes without a link are kept
# networks           the entry is a collection of this many
# time_column        counted from 1
#
# Not every citation has been compared with its publisher's record.

- id: karate
  title: Karate
  directed: false
  nodes: 34
  links: 78
  file: karate.csv
  licence: public domain, according to Debian's python3-graph-tool
  citation: W. W. Zachary, J. Anthropological Research 33:452-473 (1977)
  publisher: Mark Newman, Network data

- id: football
  title: Football
  directed: false
  nodes: 35
  links: 118
  file: football.net
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/sport/football.net
  sha256: 14c6b05304c9cab02aeb280ab4fc8a732a0b0ebd521d2d6c7ea65240d71898e0
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: L. Krempel (1999), World Soccer Data Paris 1998; Pajek version by V. Batagelj (2001)
  publisher: Batagelj & Mrvar, Pajek datasets
  note: The 1998 World Cup player-export network. The paper's text describes college football (115 nodes), but its list rises by size and has Football between 34 and 62 nodes.

- id: dolphin
  title: Dolphin
  directed: false
  nodes: 62
  links: 159
  file: dolphins.csv
  licence: public domain, according to Debian's python3-graph-tool
  citation: D. Lusseau et al., Behav. Ecol. Sociobiol. 54:396-405 (2003)
  publisher: Mark Newman, Network data

- id: everglades
  title: Everglades
  directed: false
  nodes: 69
  links: 880
  file: gramwet.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/gramwet.paj
  sha256: 5e90e55d180b311a3ff827f4641869003fecfbad164aac3655331fd9f3383564
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli et al., Network Analysis of Trophic Dynamics in South Florida Ecosystems (ATLSS), Chesapeake Biological Laboratory: The Graminoid Ecosystem (2000)'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: worldtrade
  title: WorldTrade
  directed: false
  nodes: 80
  links: 875
  file: world_trade.zip
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/esna/world_trade.zip
  sha256: c3b91b433df12c9947384a47c08ef455a8ba4ff62e56a865d09098a6ac99c3c9
  licence: free for noncommercial use
  citation: W. de Nooy, A. Mrvar, V. Batagelj, Exploratory Social Network Analysis with Pajek, ch. 2 (CUP 2004), from UN Commodity Trade Statistics 1994
  publisher: Batagelj & Mrvar, Pajek datasets

- id: macaca
  title: Macaca
  directed: false
  nodes: 94
  links: 1515
  file: macaque.adj
  url: https://raw.githubusercontent.com/rathapech/Link-prediction-via-matrix-completion/7b546e51cf2ec5d133f3ce4c0520ab27e4c40d59/dataset/macaque.adj
  sha256: 4f66aa59a122b5491a7c7a0cb9c3d14a9585e85b81e4af00fdf0551a31385db3
  licence: none stated; cite the source
  citation: M. Kaiser, C. C. Hilgetag, PLoS Comput. Biol. 2(7):e95 (2006); R. Koetter, Neuroinformatics 2:127-144 (2004) (CoCoMac)
  publisher: Marcus Kaiser, Dynamic Connectome Lab

- id: fwm
  title: FWM
  directed: false
  nodes: 97
  links: 1446
  file: mangwet.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/mangwet.paj
  sha256: beef9b1e3001e125089ffcfa4ba04c5d5e015f3318e096bd70ff33fbdb72ef86
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli et al., Network Analysis of Trophic Dynamics in South Florida Ecosystems (ATLSS), Chesapeake Biological Laboratory: The Mangrove Ecosystem (1999)'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: bup
  title: BUP
  directed: false
  nodes: 105
  links: 441
  file: polbooks.csv
  licence: public domain, according to Debian's python3-graph-tool
  citation: V. Krebs, unpublished, http://www.orgnet.com/
  publisher: Mark Newman, Network data
  note: Books on US politics, although the paper's text speaks of blogs.

- id: worldadj
  title: WorldAdj
  directed: false
  nodes: 112
  links: 425
  file: adjnoun.csv
  licence: public domain, according to Debian's python3-graph-tool
  citation: M. E. J. Newman, Phys. Rev. E 74:036104 (2006)
  publisher: Mark Newman, Network data

- id: fwf
  title: FWF
  directed: false
  nodes: 128
  links: 2106
  file: baydry.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/baydry.paj
  sha256: c98cab9bb4ea21557f2cdcf07f2687d0b48d165028b0ed779aab18db7fcef98e
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli et al., Network Analysis of Trophic Dynamics in South Florida Ecosystems (ATLSS), Chesapeake Biological Laboratory: The Florida Bay Ecosystem (1998)'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: jazz
  title: Jazz
  directed: false
  nodes: 198
  links: 2742
  file: Jazz.txt
  url: https://raw.githubusercontent.com/rathapech/Link-prediction-via-matrix-completion/7b546e51cf2ec5d133f3ce4c0520ab27e4c40d59/dataset/Jazz.txt
  sha256: 2f6ae83b1dde36e1af51f31150bb8eefadbc1158e079b9e035bf2328420e981a
  licence: none stated; cite the source
  citation: P. Gleiser, L. Danon, Adv. Complex Syst. 6:565-573 (2003)
  publisher: Alex Arenas, network data sets

- id: contact
  title: Contact
  directed: false
  nodes: 274
  links: 2124
  file: contact274.txt
  url: https://raw.githubusercontent.com/Evian-code/Inconsistency-of-evaluation-metrics-in-link-prediction/dd009d0f73cd1a4ef83357ed80949850c1917369/Study4_code14_20240820/Data/contact2.txt
  sha256: 3dc152b5eb55694fd6bb216aa56d0484cf55689641966318b17d0cda816124cd
  time_column: 4
  licence: none stated; cite the source
  citation: A. Chaintreau, P. Hui, J. Crowcroft, C. Diot, R. Gass, J. Scott, IEEE Trans. Mobile Computing 6(6):606-620 (2007)
  publisher: KONECT (J. Kunegis)
  note: The whole network. Other papers use a copy cut to 264 nodes and 2,108 links.

- id: celegans
  title: C. elegans
  directed: false
  nodes: 297
  links: 2148
  file: celegansneural.csv
  licence: public domain, according to Debian's python3-graph-tool
  citation: J. G. White et al., Phil. Trans. R. Soc. B 314:1-340 (1986); compiled by D. J. Watts, S. H. Strogatz, Nature 393:440-442 (1998)
  publisher: Mark Newman, Network data

- id: usair
  title: USAir
  directed: false
  nodes: 332
  links: 2126
  file: USAir97.net
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/mix/USAir97.net
  sha256: 1bba9ac716f00e4ed5ca11ba0693b30d6c766acfc41d23e284f413dcde0b2a0b
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: V. Batagelj, A. Mrvar, Pajek datasets (2006)
  publisher: Batagelj & Mrvar, Pajek datasets

- id: inf
  title: INF
  directed: false
  nodes: 410
  links: 2765
  file: out.sociopatterns-infectious
  url: https://raw.githubusercontent.com/vlivashkin/community-graphs/e282fe406e8b0c7b09a1d0c59af95632b8757b31/konect_graphs/sociopatterns-infectious/out.sociopatterns-infectious
  sha256: b9cc9b0cb6ec4e757f0f98bde4ceb106b4e43060e27dfbc0f842829c06720132
  time_column: 4
  licence: none stated; cite the source
  citation: L. Isella, J. Stehle, A. Barrat, C. Cattuto, J.-F. Pinton, W. Van den Broeck, J. Theor. Biol. 271:166-180 (2011) (SocioPatterns)
  publisher: KONECT (J. Kunegis)

- id: metabolic
  title: Metabolic
  directed: false
  nodes: 453
  links: 2025
  file: metabolic.txt
  url: https://raw.githubusercontent.com/rathapech/Link-prediction-via-matrix-completion/7b546e51cf2ec5d133f3ce4c0520ab27e4c40d59/dataset/metabolic.txt
  sha256: 78aec65790c862a062bf048aefc0b733774f9dae2238e7d8c37c2b547ff01663
  licence: none stated; cite the source
  citation: H. Jeong et al., Nature 407:651-654 (2000); J. Duch, A. Arenas, Phys. Rev. E 72:027104 (2005)
  publisher: Alex Arenas, network data sets

- id: email
  title: Email
  directed: false
  nodes: 1133
  links: 5451
  file: out.arenas-email
  url: https://raw.githubusercontent.com/vlivashkin/community-graphs/e282fe406e8b0c7b09a1d0c59af95632b8757b31/konect_graphs/arenas-email/out.arenas-email
  sha256: 1b15191fed1e3eb923e5032a1fe078485c3ee6f70ef88e3645bbcdcdbc9cec22
  licence: none stated; cite the source
  citation: R. Guimera, L. Danon, A. Diaz-Guilera, F. Giralt, A. Arenas, Phys. Rev. E 68:065103 (2003)
  publisher: Alex Arenas, network data sets

- id: pb
  title: PB
  directed: false
  nodes: 1222
  links: 16714
  file: polblogs.csv
  largest_component: true
  licence: public domain, according to Debian's python3-graph-tool
  citation: L. A. Adamic, N. Glance, The political blogosphere and the 2004 US election, LinkKDD (2005)
  publisher: Mark Newman, Network data

- id: yeast
  title: Yeast
  directed: false
  nodes: 2375
  links: 11693
  file: Yeast.txt
  url: https://raw.githubusercontent.com/rathapech/Link-prediction-via-matrix-completion/7b546e51cf2ec5d133f3ce4c0520ab27e4c40d59/dataset/Yeast.txt
  sha256: a4c68da26c7692535735d1fdd5557550ce11ce11cb71afa00448111b8bc51b5d
  licence: none stated; cite the source
  citation: C. von Mering et al., Nature 417:399-403 (2002)
  publisher: von Mering et al., supplementary data

- id: football-college
  title: College football
  directed: false
  nodes: 115
  links: 613
  file: football.csv
  in_paper: false
  licence: public domain, according to Debian's python3-graph-tool
  citation: M. Girvan, M. E. J. Newman, PNAS 99:7821-7826 (2002)
  publisher: Mark Newman, Network data
  note: What the paper's text describes as Football. It is in none of the tables.

- id: bison
  title: Bison
  directed: true
  nodes: 26
  links: 314
  file: moreno_bison_bison.txt
  url: https://raw.githubusercontent.com/Evian-code/Inconsistency-of-evaluation-metrics-in-link-prediction/dd009d0f73cd1a4ef83357ed80949850c1917369/Study4_code14_20240820/Data/moreno_bison_bison.txt
  sha256: f955a09350a254c5e457c3d7f2fe3a4f3e388ce990ee3269629158650cf710fb
  licence: none stated; cite the source
  citation: D. F. Lott (1979). Dominance relations and breeding rate in mature male American bison. Z. Tierpsychol. 49(4):418-432.
  publisher: KONECT (J. Kunegis), from Linton Freeman's collection, http://moreno.ss.uci.edu/data.html

- id: cattle
  title: Cattle
  directed: true
  nodes: 28
  links: 217
  file: out.moreno_cattle_cattle
  url: https://raw.githubusercontent.com/kimmovamsi/data-statistics-Elixir/accab4ef3f6f06a88b3bdbc9d5f43d4398279343/out.moreno_cattle_cattle
  sha256: 3f21fa7903e52b7a9fcf5edd3e3db6677b3ccdde309ee799e4d4497fc08a5376
  licence: none stated; cite the source
  citation: M. W. Schein, M. H. Fohrman (1955). Social dominance relationships in a herd of dairy cattle. Br. J. Anim. Behav. 3(2):45-55.
  publisher: KONECT (J. Kunegis), from Linton Freeman's collection, http://moreno.ss.uci.edu/data.html

- id: football-directed
  title: Football
  directed: true
  nodes: 35
  links: 118
  file: football.net
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/sport/football.net
  sha256: 14c6b05304c9cab02aeb280ab4fc8a732a0b0ebd521d2d6c7ea65240d71898e0
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: L. Krempel (1999), World Soccer Data Paris 1998; Dagstuhl seminar Link Analysis and Visualization, 1-6 July 2001.
  publisher: Batagelj & Mrvar, Pajek datasets

- id: gramdry
  title: Gramdry
  directed: true
  nodes: 69
  links: 910
  file: gramdry.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/gramdry.paj
  sha256: 5a75dfd00dad267e3bce7cb3ed6ae400e6e076c224da14020d9a2be619c176fa
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, J. J. Heymans, M. S. Egnotovich (2000). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 99: The Graminoid Ecosystem. [UMCES] CBL 00-0176.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: gramwet
  title: Gramwet
  directed: true
  nodes: 69
  links: 911
  file: gramwet.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/gramwet.paj
  sha256: 5e90e55d180b311a3ff827f4641869003fecfbad164aac3655331fd9f3383564
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, J. J. Heymans, M. S. Egnotovich (2000). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 99: The Graminoid Ecosystem. [UMCES] CBL 00-0176.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: cypdry
  title: Cypdry
  directed: true
  nodes: 71
  links: 640
  file: cypdry.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/cypdry.paj
  sha256: b871265a55b8780c1e99159d5a5ec86dcfb9038118dc21942c7a1be19fc9531b
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli, M. S. Egnotovich (1997). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 96: The Cypress Wetland Ecosystem. [UMCES] CBL 97-075.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: cypwet
  title: Cypwet
  directed: true
  nodes: 71
  links: 631
  file: cypwet.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/cypwet.paj
  sha256: f354fe72ede6a37a1ed883864b3247c1d9c566fa7914a8a008830cd4faf3c63b
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli, M. S. Egnotovich (1997). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 96: The Cypress Wetland Ecosystem. [UMCES] CBL 97-075.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: mangdry
  title: Mangdry
  directed: true
  nodes: 97
  links: 1491
  file: mangdry.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/mangdry.paj
  sha256: c212508d5e19ff76527b442a1250cd54cd7a140723c2bf220f0cba3ad7eaf344
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli, J. J. Heymans, M. S. Egnotovich (1999). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 98: The Mangrove Ecosystem. Chesapeake Biological Laboratory.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: mangwet
  title: Mangwet
  directed: true
  nodes: 97
  links: 1492
  file: mangwet.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/mangwet.paj
  sha256: beef9b1e3001e125089ffcfa4ba04c5d5e015f3318e096bd70ff33fbdb72ef86
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli, J. J. Heymans, M. S. Egnotovich (1999). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 98: The Mangrove Ecosystem. Chesapeake Biological Laboratory.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: polbooks
  title: Polbooks
  directed: true
  nodes: 105
  links: 441
  file: polbooks.csv
  edges_as_arcs: true
  licence: public domain, according to Debian's python3-graph-tool
  citation: V. Krebs, unpublished, http://www.orgnet.com/
  publisher: Mark Newman, Network data
  note: Undirected by origin. Every edge is taken as one arc, in the direction that the source lists it.

- id: baydry
  title: Baydry
  directed: true
  nodes: 128
  links: 2137
  file: baydry.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/baydry.paj
  sha256: c98cab9bb4ea21557f2cdcf07f2687d0b48d165028b0ed779aab18db7fcef98e
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli, M. S. Egnotovich (1998). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 97: The Florida Bay Ecosystem. [UMCES] CBL 98-123.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: baywet
  title: Baywet
  directed: true
  nodes: 128
  links: 2106
  file: baywet.paj
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/bio/FoodWeb/baywet.paj
  sha256: a658aa2473dfd9cad0c426c44f6e1ded4777c53874c9c310b79dfe6266253053
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: 'R. E. Ulanowicz, C. Bondavalli, M. S. Egnotovich (1998). Network Analysis of Trophic Dynamics in South Florida Ecosystems, FY 97: The Florida Bay Ecosystem. [UMCES] CBL 98-123.'
  publisher: Batagelj & Mrvar, Pajek datasets

- id: celegans-directed
  title: C. elegans
  directed: true
  nodes: 297
  links: 2345
  file: celegansneural.csv
  licence: public domain, according to Debian's python3-graph-tool
  citation: J. G. White, E. Southgate, J. N. Thomson, S. Brenner (1986). Phil. Trans. R. Soc. B 314:1-340; compiled by D. J. Watts, S. H. Strogatz (1998). Nature 393:440-442.
  publisher: Mark Newman, Network data

- id: usair-directed
  title: USAir
  directed: true
  nodes: 332
  links: 2126
  file: USAir97.net
  url: https://raw.githubusercontent.com/bavla/Nets/7ec138b740b86f4455687eabfc51ba949b5346cf/data/Pajek/mix/USAir97.net
  sha256: 1bba9ac716f00e4ed5ca11ba0693b30d6c766acfc41d23e284f413dcde0b2a0b
  edges_as_arcs: true
  licence: CC BY-NC-SA 2.5 (Pajek collection)
  citation: V. Batagelj, A. Mrvar, Pajek data sets (US Air lines, 1997)
  publisher: Batagelj & Mrvar, Pajek datasets
  note: Undirected by origin. Every edge is taken as one arc, in the direction that the source lists it.

- id: email-eu
  title: Email-Eu
  directed: true
  nodes: 986
  links: 24929
  file: email-Eu-core.csv
  url: https://raw.githubusercontent.com/rapidsai/cugraph/528ddde979df2243bf51c116d89a0ecdf85a39ee/datasets/email-Eu-core.csv
  sha256: 08f43790f1693742ae4944ea3c815cbd5e1e0517c5cef6fe16cf503deaaa8efe
  licence: none stated; cite the source
  citation: 'J. Leskovec, J. Kleinberg, C. Faloutsos (2007). Graph evolution: densification and shrinking diameters. ACM TKDD 1(1); H. Yin, A. R. Benson, J. Leskovec, D. F. Gleich (2017). Local higher-order graph clustering. KDD.'
  publisher: SNAP (Stanford Large Network Dataset Collection)

- id: pb-directed
  title: PB
  directed: true
  nodes: 1224
  links: 19022
  file: polblogs.csv
  licence: public domain, according to Debian's python3-graph-tool
  citation: L. A. Adamic, N. Glance (2005). The political blogosphere and the 2004 US election. WWW-2005 Workshop on the Weblogging Ecosystem.
  publisher: Mark Newman, Network data

- id: collegemsg
  title: CollegeMsg
  directed: true
  nodes: 1899
  links: 20296
  file: CollegeMsg.txt
  url: https://raw.githubusercontent.com/wyd1502/DGNN/7eca3e8e901a5902cd790b575d9eb899dfd12841/data/CollegeMsg.txt
  sha256: e00ba2415373dee52c00616065bcceaa4750e78de60d1855c76470600f10740f
  time_column: 3
  licence: none stated; cite the source
  citation: 'P. Panzarasa, T. Opsahl, K. M. Carley (2009). Patterns and dynamics of users'' behavior and interaction: network analysis of an online community. JASIST 60(5):911-932.'
  publisher: SNAP (Stanford Large Network Dataset Collection)

- id: ns
  title: NS
  directed: false
  nodes: 1589
  links: 2742
  file: NS.mat
  url: https://raw.githubusercontent.com/muhanzhang/SEAL/ca1f019a15fb0c21796042165b4e6bee73981dd3/MATLAB/data/NS.mat
  sha256: c69258a674e13115e34ec11343c92f352bcec635baf3fe40f0adf6e8a5037019
  in_paper: false
  unlinked_nodes: true
  licence: none stated; cite the source
  citation: As used by M. Zhang, Y. Chen (2018). Link prediction based on graph neural networks.
  publisher: Muhan Zhang, SEAL
  note: Its 128 nodes without links are kept, as in SEAL's benchmark.

- id: power
  title: Power
  directed: false
  nodes: 4941
  links: 6594
  file: Power.mat
  url: https://raw.githubusercontent.com/muhanzhang/SEAL/ca1f019a15fb0c21796042165b4e6bee73981dd3/MATLAB/data/Power.mat
  sha256: 87d7b9d5449b6a18fad4fdd662efd33be84c805ea66692f9e2e0791569c5a478
  in_paper: false
  licence: none stated; cite the source
  citation: As used by M. Zhang, Y. Chen (2018). Link prediction based on graph neural networks.
  publisher: Muhan Zhang, SEAL

- id: router
  title: Router
  directed: false
  nodes: 5022
  links: 6258
  file: Router.mat
  url: https://raw.githubusercontent.com/muhanzhang/SEAL/ca1f019a15fb0c21796042165b4e6bee73981dd3/MATLAB/data/Router.mat
  sha256: bae603199c2ddb0f8776acb1962c9c6ed89773da9d41377d6a7f8cc2b1e3a1c1
  in_paper: false
  licence: none stated; cite the source
  citation: As used by M. Zhang, Y. Chen (2018). Link prediction based on graph neural networks.
  publisher: Muhan Zhang, SEAL

- id: ecoli
  title: E. coli
  directed: false
  nodes: 1805
  links: 14660
  file: Ecoli.mat
  url: https://raw.githubusercontent.com/muhanzhang/SEAL/ca1f019a15fb0c21796042165b4e6bee73981dd3/MATLAB/data/Ecoli.mat
  sha256: 6701fdf0a01c01406e98f9874b04d4fbcae5786d71fad009f4501c0b6086df5e
  in_paper: false
  licence: none stated; cite the source
  citation: As used by M. Zhang, Y. Chen (2018). Link prediction based on graph neural networks.
  publisher: Muhan Zhang, SEAL

- id: icon550
  title: Ghasemian et al.'s corpus
  networks: 550
  file: icon550.zip
  url: https://raw.githubusercontent.com/biomedical-cybernetics/stealing_fire_or_stacking_knowledge_to_model_link_prediction/196353cb463ffbfdb460c6751b40199e54572bcc/data.zip
  sha256: 031ddf56ec2db1cabd752c6dd43574c41e2100353bb32cff7a6f7fb218f769ed
  licence: none stated; cite the source
  citation: Ghasemian et al., PNAS (2020), as prepared by Muscoloni and Cannistraci, iScience 26:105697
  publisher: biomedical-cybernetics, on GitHub
  note: Undirected networks in six domains. 224 are snapshots of Norwegian company boards, so report by domain.
