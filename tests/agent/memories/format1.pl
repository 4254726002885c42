% The memory of an inffra agent: one fact a line, read as data.
memory_format(1).
owner(ann).
pattern(open,opens-[offer(A,B,C),then(offered(A,B,C))]).
pattern(haggle,after(offered(A,B,C))-[offer(B,A,D),then(offered(B,A,D))]).
pattern(take,after(offered(A,B,C))-[accept(B,A,C),do(A,deliver(C))]).
lost(stock(0)).
gained(stock(27)).
counts(open,[8]).
counts(haggle,[142]).
counts(take,[8,8]).
stored(open,opens,[offer(ann,'Zoë O\'Neil',4)],1).
stored(take,after(offered(ann,'Zoë O\'Neil',4)),[accept('Zoë O\'Neil',ann,4),do(ann,deliver(4))],6).
stored(open,opens,[offer('Zoë O\'Neil',ann,1)],4).
stored(haggle,after(offered('Zoë O\'Neil',ann,1)),[offer(ann,'Zoë O\'Neil',2)],1).
stored(take,after(offered(ann,'Zoë O\'Neil',2)),[accept('Zoë O\'Neil',ann,2),do(ann,deliver(2))],1).
stored(open,opens,[offer(ann,'Zoë O\'Neil',1)],1).
stored(haggle,after(offered(ann,'Zoë O\'Neil',1)),[offer('Zoë O\'Neil',ann,2)],8).
stored(haggle,after(offered('Zoë O\'Neil',ann,2)),[offer(ann,'Zoë O\'Neil',1)],8).
stored(take,after(offered(ann,'Zoë O\'Neil',1)),[accept('Zoë O\'Neil',ann,1),do(ann,deliver(1))],1).
stored(haggle,after(offered('Zoë O\'Neil',ann,1)),[offer(ann,'Zoë O\'Neil',3)],30).
stored(haggle,after(offered(ann,'Zoë O\'Neil',3)),[offer('Zoë O\'Neil',ann,2)],25).
stored(haggle,after(offered('Zoë O\'Neil',ann,2)),[offer(ann,'Zoë O\'Neil',3)],25).
stored(haggle,after(offered(ann,'Zoë O\'Neil',3)),[offer('Zoë O\'Neil',ann,1)],32).
stored(haggle,after(offered('Zoë O\'Neil',ann,1)),[offer(ann,'Zoë O\'Neil',4)],7).
stored(haggle,after(offered(ann,'Zoë O\'Neil',4)),[offer('Zoë O\'Neil',ann,1)],2).
stored(open,opens,[offer(ann,'Zoë O\'Neil',3)],2).
stored(haggle,after(offered(ann,'Zoë O\'Neil',4)),[offer('Zoë O\'Neil',ann,3)],2).
stored(haggle,after(offered('Zoë O\'Neil',ann,3)),[offer(ann,'Zoë O\'Neil',4)],2).
aside(opens-[hello(A,B),hello(B,A)],counts(chat,[1,1])).
aside(opens-[hello(A,B),hello(B,A)],stored(chat,opens,[hello(bob,ann),hello(ann,bob)],1)).
q(state('Zoë O\'Neil',opens,[]),open,2.305528265406863,4).
q(state('Zoë O\'Neil',after(offered(ann,'Zoë O\'Neil',4)),[accept('Zoë O\'Neil',ann,4)]),take,2.414285714285714,6).
q(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,1)),[]),haggle,2.343867886050765,38).
q(state('Zoë O\'Neil',after(offered(ann,'Zoë O\'Neil',2)),[accept('Zoë O\'Neil',ann,2)]),take,1.7612499999999998,1).
q(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,2)),[]),haggle,3.033785049767167,33).
q(state('Zoë O\'Neil',after(offered(ann,'Zoë O\'Neil',1)),[accept('Zoë O\'Neil',ann,1)]),take,1.7643681010056986,1).
q(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,3)),[]),haggle,2.3615959349041056,2).
visits(state('Zoë O\'Neil',opens,[]),4).
visits(state('Zoë O\'Neil',after(offered(ann,'Zoë O\'Neil',4)),[accept('Zoë O\'Neil',ann,4)]),6).
visits(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,1)),[]),38).
visits(state('Zoë O\'Neil',after(offered(ann,'Zoë O\'Neil',2)),[accept('Zoë O\'Neil',ann,2)]),1).
visits(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,2)),[]),33).
visits(state('Zoë O\'Neil',after(offered(ann,'Zoë O\'Neil',1)),[accept('Zoë O\'Neil',ann,1)]),1).
visits(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,3)),[]),2).
later(state('Zoë O\'Neil',opens,[]),3.9028810299234844).
later(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,2)),[]),3.223624076391462).
later(state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,1)),[]),2.51602457476007).
record('Zo\xeb\ O\'Neil',state('Zoë O\'Neil',opens,[]),9.3,9.3,4,0,0).
record('Zo\xeb\ O\'Neil',state('Zoë O\'Neil',after(offered('Zoë O\'Neil',ann,1)),[]),10.0,10.0,4,0,0).
rewards(19.300000000000004,8).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",all,bias,0.7693981881121139,0.4819750379556818).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",all,high,0.3944213691672301,0.26618627750594354).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",all,value(3,at([],1)),0.18808723109146605,0.07614085347986024).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",all,value(3,at([],2)),0.24752374602090793,0.13964790696987803).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",all,value(3,at([],4)),0.3944213691672301,0.26618627750594354).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(1),bias,0.25819888974716115,0.25).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(1),high,0.25819888974716115,0.25).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(1),value(3,at([],4)),0.25819888974716115,0.25).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(17),bias,0.18808723109146605,0.07614085347986024).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(17),value(3,at([],1)),0.18808723109146605,0.07614085347986024).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(2),bias,0.24752374602090793,0.13964790696987803).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(2),value(3,at([],2)),0.24752374602090793,0.13964790696987803).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(20),bias,0.15212329035281072,0.0161862775059436).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(20),high,0.15212329035281072,0.0161862775059436).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",move(20),value(3,at([],4)),0.15212329035281072,0.0161862775059436).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",peer('Zo\xeb\ O\'Neil'),bias,0.7693981881121139,0.4819750379556818).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",peer('Zo\xeb\ O\'Neil'),high,0.3944213691672301,0.26618627750594354).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",peer('Zo\xeb\ O\'Neil'),value(3,at([],1)),0.18808723109146605,0.07614085347986024).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",peer('Zo\xeb\ O\'Neil'),value(3,at([],2)),0.24752374602090793,0.13964790696987803).
weight(going_on,"[then(offered(A,B,C)),accept(B,A,C)]",peer('Zo\xeb\ O\'Neil'),value(3,at([],4)),0.3944213691672301,0.26618627750594354).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",all,bias,0.3660637164346864,5.613791178784907).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",all,high,0.2814975343290525,3.784682007449102).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",all,value(3,at([],1)),0.5768641570242863,1.6894612643659248).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",all,value(3,at([],2)),-0.24752374602090793,0.13964790696987803).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",all,value(3,at([],3)),1.2882694085877697,0.6025201468768852).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",all,value(3,at([],4)),-0.8147903035167791,3.182161860572217).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(1),bias,0.18527157897617794,0.853002139883502).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(1),high,-0.20780653132031623,0.2561301355649747).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(1),value(3,at([],1)),0.43230529331060147,0.5968720043185274).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(1),value(3,at([],3)),0.056308278598080456,0.006130135564974687).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(1),value(3,at([],4)),-0.25819888974716115,0.25).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(10),bias,0.07302705542518649,0.00822556848121668).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(10),high,0.07302705542518649,0.00822556848121668).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(10),value(3,at([],3)),0.07302705542518649,0.00822556848121668).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(11),bias,0.09576092884453707,0.01004393686397758).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(11),high,0.031649585039158934,0.00172116165503512).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(11),value(3,at([],1)),0.0642420359659897,0.00832277520894246).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(11),value(3,at([],3)),0.031649585039158934,0.00172116165503512).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(12),bias,0.06422167039588332,0.005880352755990932).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(12),high,0.06422167039588332,0.005880352755990932).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(12),value(3,at([],3)),0.06422167039588332,0.005880352755990932).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(13),bias,0.08429094226661762,0.0074711481244192236).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(13),high,0.030021205235668577,0.0015263321525321007).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(13),value(3,at([],1)),0.05435845834884258,0.005944815971887123).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(13),value(3,at([],3)),0.030021205235668577,0.0015263321525321007).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(14),bias,0.05775305132291163,0.004473793968743692).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(14),high,0.05775305132291163,0.004473793968743692).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(14),value(3,at([],3)),0.05775305132291163,0.004473793968743692).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(15),bias,0.07556455599418514,0.005818395717375052).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(15),high,0.02851796408830829,0.001359924601252192).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(15),value(3,at([],1)),0.04710987891823424,0.00445847111612286).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(15),value(3,at([],3)),0.02851796408830829,0.001359924601252192).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(16),bias,0.052741737281568474,0.003555873120389066).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(16),high,0.052741737281568474,0.003555873120389066).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(16),value(3,at([],3)),0.052741737281568474,0.003555873120389066).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(17),bias,-0.4520476640403019,0.8890149968976345).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(17),high,0.044682860567243,0.0033217056632112454).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(17),value(3,at([],1)),-0.4846086387675283,0.8856932912344233).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(17),value(3,at([],3)),0.044682860567243,0.0033217056632112454).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(18),bias,0.04870830714111626,0.0029185722761637597).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(18),high,0.04870830714111626,0.0029185722761637597).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(18),value(3,at([],3)),0.04870830714111626,0.0029185722761637597).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(19),bias,0.025940248099461754,0.0010952745191176653).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(19),high,0.025940248099461754,0.0010952745191176653).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(19),value(3,at([],3)),0.025940248099461754,0.0010952745191176653).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(2),bias,0.0727473750594381,0.5913462134307216).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(2),high,0.3353259011664899,0.45169830646084363).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(2),value(3,at([],2)),-0.24752374602090793,0.13964790696987803).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(2),value(3,at([],3)),0.3353259011664899,0.45169830646084363).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(20),bias,-0.43182487897711475,2.9426843087278765).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(20),high,-0.43182487897711475,2.9426843087278765).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(20),value(3,at([],3)),0.1847454254334539,0.010522448155659314).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(20),value(3,at([],4)),-0.5722513075865131,2.932161860572217).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(3),bias,0.26044316319677185,0.11625453193259178).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(3),high,0.03631258234394115,0.0024445520261167737).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(3),value(3,at([],1)),0.22603184137743848,0.11380997990647501).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(3),value(3,at([],3)),0.03631258234394115,0.0024445520261167737).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(4),bias,0.1523832949889391,0.05571680807031852).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(4),high,0.1523832949889391,0.05571680807031852).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(4),value(3,at([],3)),0.1523832949889391,0.05571680807031852).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(5),bias,0.17623855356284837,0.04352808940363044).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(5),high,0.036442937665533665,0.0024120637275717735).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(5),value(3,at([],1)),0.14052092524665902,0.04111602567605867).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(5),value(3,at([],3)),0.036442937665533665,0.0024120637275717735).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(6),bias,0.10756821125769264,0.022737777610628507).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(6),high,0.10756821125769264,0.022737777610628507).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(6),value(3,at([],3)),0.10756821125769264,0.022737777610628507).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(7),bias,0.1355766661053955,0.022954050283648317).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(7),high,0.035085578168225835,0.002190632757502779).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(7),value(3,at([],1)),0.10084906407537629,0.020763417526145536).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(7),value(3,at([],3)),0.035085578168225835,0.002190632757502779).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(8),bias,0.08598571077599368,0.012643291561454712).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(8),high,0.08598571077599368,0.012643291561454712).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(8),value(3,at([],3)),0.08598571077599368,0.012643291561454712).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(9),bias,0.1116743014171525,0.014426055155504514).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(9),high,0.033373458120236364,0.001945571748162022).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(9),value(3,at([],1)),0.07850681807734092,0.012480483407342492).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",move(9),value(3,at([],3)),0.033373458120236364,0.001945571748162022).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",peer('Zo\xeb\ O\'Neil'),bias,0.3660637164346864,5.613791178784907).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",peer('Zo\xeb\ O\'Neil'),high,0.2814975343290525,3.784682007449102).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",peer('Zo\xeb\ O\'Neil'),value(3,at([],1)),0.5768641570242863,1.6894612643659248).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",peer('Zo\xeb\ O\'Neil'),value(3,at([],2)),-0.24752374602090793,0.13964790696987803).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",peer('Zo\xeb\ O\'Neil'),value(3,at([],3)),1.2882694085877697,0.6025201468768852).
weight(going_on,"[then(offered(A,B,C)),offer(B,A,D)]",peer('Zo\xeb\ O\'Neil'),value(3,at([],4)),-0.8147903035167791,3.182161860572217).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",all,bias,0.09303366218274978,8.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",all,value(3,at([],1)),0.07356318989943016,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",all,value(3,at([],2)),0.06887499999999999,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",all,value(3,at([],4)),-0.023849234517091523,6.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(18),bias,0.07356318989943016,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(18),value(3,at([],1)),0.07356318989943016,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(2),bias,0.0225,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(2),value(3,at([],4)),0.0225,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(20),bias,-0.054029534256658,5.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(20),value(3,at([],4)),-0.054029534256658,5.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(3),bias,0.06887499999999999,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",move(3),value(3,at([],2)),0.06887499999999999,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",peer('Zo\xeb\ O\'Neil'),bias,0.09303366218274978,8.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",peer('Zo\xeb\ O\'Neil'),value(3,at([],1)),0.07356318989943016,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",peer('Zo\xeb\ O\'Neil'),value(3,at([],2)),0.06887499999999999,1.0).
weight(others,"[then(offered(A,B,C)),accept(B,A,C),do(A,deliver(C))]",peer('Zo\xeb\ O\'Neil'),value(3,at([],4)),-0.023849234517091523,6.0).
went_on("[then(offered(A,B,C)),offer(B,A,D)]",'Zo\xeb\ O\'Neil',[4,high],1.2171673600000004,4.4631290880000005).
went_on("[then(offered(A,B,C)),offer(B,A,D)]",'Zo\xeb\ O\'Neil',[2],0.0,1.0).
went_on("[then(offered(A,B,C)),offer(B,A,D)]",'Zo\xeb\ O\'Neil',[1],3.328911360000001,4.328911360000001).
went_on("[then(offered(A,B,C)),offer(B,A,D)]",'Zo\xeb\ O\'Neil',[3,high],4.999985034223235,4.999985034223235).
went_on("[then(offered(A,B,C)),accept(B,A,C)]",'Zo\xeb\ O\'Neil',[4,high],3.6892800000000006,3.6892800000000006).
went_on("[then(offered(A,B,C)),accept(B,A,C)]",'Zo\xeb\ O\'Neil',[2],1.0,1.0).
went_on("[then(offered(A,B,C)),accept(B,A,C)]",'Zo\xeb\ O\'Neil',[1],1.0,1.0).
random_state(10774468127431910908725809377910041070,194290289479364712180083596243593368443).
end_of_memory.
